import type { Item, ItemKind } from "./item.ts";

const TYPES: Record<ItemKind, string> = {
  pou: "6f9dac99-8de1-4efc-8465-68ac443b7d08",
  method: "f8a58466-d7f6-439f-bbb8-d4600e41d099",
  property: "5a3b8626-d3e9-4f37-98b5-66420063d91e",
  accessor: "792f2eb6-721e-4e64-ba20-bc98351056db",
  action: "8ac092e5-3128-4e26-9e7e-11016c6684f2",
  transition: "a10c6218-cb94-436f-91c6-e1652575253d",
  interface: "6654496c-404d-479a-aad2-8551054e5f1e",
  dut: "2db5746d-d284-4425-9f7f-2663a34b0ebc",
  gvl: "ffbfa93a-b94d-45fc-a329-229860183b1d",
  persistent_gvl: "261bd6e6-249c-4232-bb6f-84c2fbeef430",
  folder: "738bea1e-99bb-4f04-90bb-a7a567e74e3a",
  device: "225bfe47-7336-4dbc-9419-4105a7c831fa",
  plc_logic: "40b404f9-e5dc-42c6-907f-c89f4a517386",
  application: "639b491f-5557-464c-af91-1471bac9f549",
  library_manager: "adb5cb65-8e1d-4a00-b70a-375ea27582f3",
  task_configuration: "ae1de277-a207-4a28-9efb-456c06bd52f3",
  task: "98a2708a-9b18-4f31-82ed-a1465b24fa2d",
  task_call: "413e2a7d-adb1-4d2c-be29-6ae6e4fab820",
  symbol_configuration: "21d4fe94-4123-4e23-9091-ead220afbd1f",
  trace: "f7aa3620-8073-4c91-b6ec-86ed9eb60303",
  project_info: "085afe48-c5d8-4ea5-ab0d-b35701fa6009",
  visualization: "f18bec89-9fef-401d-9953-2f11739a6808",
  alarm: "c0a56ce5-14a3-4757-ac56-3eab44c974b3",
  recipe: "09ecc42e-586d-4a08-932f-5bdcac20bb55",
  // Stands for a vendor's own kind of object.
  other: "0badc0de-0000-4000-8000-000000000000",
};

const IN_INTERFACE: Partial<Record<ItemKind, string>> = {
  method: "f89f7675-27f1-46b3-8abb-b7da8e774ffd",
  accessor: "28747452-a93d-4b34-8d05-d2c6018edd7d",
};

export function typeOf(item: Item): string {
  return (item.closest("interface") && IN_INTERFACE[item.kind]) || TYPES[item.kind];
}

export function kindOf(type: string): ItemKind {
  const entry = [...Object.entries(TYPES), ...Object.entries(IN_INTERFACE)].find(([, guid]) => guid === type);
  return (entry?.[0] ?? "other") as ItemKind;
}
