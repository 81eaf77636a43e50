import { execFileSync } from "node:child_process";

/** Tests that start the command must see today's source. */
export default function setup() {
  execFileSync(process.execPath, ["--import", "tsx", "tooling/bundle.ts"], { stdio: "inherit" });
}
