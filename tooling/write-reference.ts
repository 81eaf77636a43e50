import { writeFileSync } from "node:fs";
import { referencePage } from "./reference.ts";

writeFileSync("docs/tools.md", referencePage());
