import { integerOf, Remote, subjectOf, textOf } from "../link/values.ts";
import type { Quirks } from "../quirks.ts";
import { DEVICES, type DeviceDescription, describeDevice } from "../state/catalog.ts";

export class DeviceIdentity {
  constructor(
    readonly type: number,
    readonly id: string,
    readonly version: string,
  ) {}
}

export function deviceId(type: unknown, id: unknown, version: unknown): Remote {
  const identity = new DeviceIdentity(integerOf(type), textOf(id), textOf(version));
  return new Remote("DeviceId", {}, { subject: identity, identity: JSON.stringify(identity), fixed: { ...identity } });
}

/** Calls take either one `DeviceId` or its three parts. */
export function identityOf([first, id, version]: unknown[]): DeviceIdentity {
  return subjectOf(first instanceof Remote ? first : deviceId(first, id, version), DeviceIdentity);
}

function descriptionObject({ name, vendor, description, type, id, version }: DeviceDescription): Remote {
  const info = { name, vendor, description, order_number: name, default_instance_name: name.replace(/\W+/g, "_") };
  // The name is not on the description itself, whatever the vendor's stubs say.
  return new Remote(
    "ScriptDeviceDescription",
    {},
    {
      fixed: {
        device_id: deviceId(type, id, version),
        device_info: new Remote("ScriptDeviceDescription", {}, { fixed: info }),
      },
    },
  );
}

export function deviceRepository(quirks: Quirks): Remote {
  return new Remote("ScriptDeviceRepository", {
    get_all_devices(filter: unknown = quirks.deviceListNeedsFilter ? null : "") {
      // The other overloads return nothing, without raising.
      if (typeof filter !== "string") return [];
      return DEVICES.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase())).map(descriptionObject);
    },
    get_device(id: unknown) {
      const description = describeDevice(identityOf([id]));
      return description && descriptionObject(description);
    },
    create_device_identification: deviceId,
  });
}
