import { type RigOptions, startRig } from "../support/rig.ts";

export const FILES = {
  "GVL_IO.st": `{attribute 'qualified_only'}
VAR_GLOBAL
  xStart, xStop, xLamp : BOOL;
  iLevel : INT;
  uiCount : UINT;
  xLocated AT %IX0.7 : BOOL;
  xNowhere AT %IX90.0 : BOOL;
END_VAR
VAR_GLOBAL CONSTANT
  cMax : INT := 5;
END_VAR`,
  "PRG_Main.st": "PROGRAM PRG_Main\nVAR\nEND_VAR\nGVL_IO.xLamp := GVL_IO.xStart;\nEND_PROGRAM",
};

const HOSTILE: RigOptions = { quirks: { german: true }, env: { CTRLX_MCP_QUIRKS: "unhelpful" } };
export const IDES: [string, RigOptions][] = [
  ["a helpful IDE", {}],
  ["an unhelpful German IDE", HOSTILE],
];

export const addDevice = (name: string, device: string, parent?: string, more = {}) => ({
  tool: "edit_device",
  args: { action: "add", name, device, parent, ...more },
});

/** A line with a bus and three cards, and a checkpoint after them. */
export async function wiredRig(options: RigOptions = {}) {
  const rig = await startRig({ files: FILES, ...options });
  const cards = [addDevice("In", "DI16", "Bus"), addDevice("Out", "DO16", "Bus"), addDevice("Analog", "AI4", "Bus")];
  await rig.data("batch", { calls: [addDevice("Bus", "ethercat master"), ...cards] });
  await rig.data("checkpoint");
  const config = async (section: string) => (await rig.data("get_config", { section }))[section];
  return Object.assign(rig, {
    config,

    changed: async () => (await rig.data("get_changes")).changes.map(({ path }: any) => path.split("/").at(-1)),
    mappings: async () =>
      Object.fromEntries(
        (await config("io")).flatMap((row: any) =>
          row.variable ? [[`${row.device}/${row.channel}`, row.variable]] : [],
        ),
      ),
  });
}
