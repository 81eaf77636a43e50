// Debounces a digital input, with separate on and off times and a pulse for each edge.
FUNCTION_BLOCK FB_Debounce
VAR_INPUT
    xIn : BOOL;
    tOnDelay : TIME := T#20MS; // xIn must stay TRUE this long
    tOffDelay : TIME := T#20MS; // xIn must stay FALSE this long
END_VAR
VAR_OUTPUT
    xOut : BOOL;
    xRising : BOOL; // for one call
    xFalling : BOOL; // for one call
END_VAR
VAR
    tonOn : TON;
    tonOff : TON;
END_VAR
tonOn(IN := xIn, PT := tOnDelay);
tonOff(IN := NOT xIn, PT := tOffDelay);
xRising := tonOn.Q AND NOT xOut;
xFalling := tonOff.Q AND xOut;
xOut := (xOut OR xRising) AND NOT xFalling;
END_FUNCTION_BLOCK
