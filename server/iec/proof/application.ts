/** What a comparison calls all that is no output, such as whether the code can stop. */
export const APPLICATION = "the application";
