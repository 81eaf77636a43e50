import { type DoctorReport, doctor } from "../setup/doctor.ts";
import type { ProbeReport } from "../tools/probes/index.ts";
import { withProgress } from "./terminal.ts";

export interface DoctorCommand {
  ide?: boolean;
  online?: boolean;
  controller?: string;
}

/** The links first: the IDE's assumptions can be tried only once it is reachable. */
export async function runDoctor({
  ide,
  online,
  controller,
}: DoctorCommand): Promise<DoctorReport & Partial<ProbeReport>> {
  const links = await doctor(process.env);
  if (!links.ok || !(ide || online)) return links;
  const { probeIde } = await import("../tools/probes/index.ts");
  const probed = await withProgress((options) =>
    probeIde(ide ? "ide" : "online", process.env, { ...options, controller }),
  );
  // With a scratch project in mind, the advice to open one would mislead.
  return { ...links, ...probed, text: ide ? probed.text : `${links.text}\n\n${probed.text}` };
}
