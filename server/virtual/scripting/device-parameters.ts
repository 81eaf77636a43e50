import { sameName } from "../../common/names.ts";
import type { Channel } from "../../iec/model.ts";
import { valueType } from "../../iec/values.ts";
import { int64, listOf, Remote, remoteList, ScriptError, textOf } from "../link/values.ts";
import { describeDevice } from "../state/catalog.ts";
import type { DeviceSettings, Item } from "../state/item.ts";
import type { OpenProject } from "../state/project.ts";
import type { Subject } from "./context.ts";
import { member } from "./enums.ts";

const SIZE_LETTERS: Record<number, string> = { 8: "B", 16: "W", 32: "D", 64: "L" };

const bitsOf = ({ type }: Channel): number => (/^(BOOL|BIT)$/i.test(type) ? 1 : (valueType(type)?.bits ?? 8));

const layouts = new WeakMap<Item, { revision: number; addresses: Map<Channel, string> }>();

/** Automatic addresses follow the order of the tree. */
function addressesBelow(controller: Item, { revision }: OpenProject): Map<Channel, string> {
  const known = layouts.get(controller);
  if (known?.revision === revision) return known.addresses;
  const addresses = new Map<Channel, string>();
  const next = { input: 0, output: 0 };
  for (const channel of controller.hardware.flatMap(({ content }) => content.device?.channels ?? [])) {
    const bits = bitsOf(channel);
    const index = Math.ceil(next[channel.direction] / bits);
    next[channel.direction] = (index + 1) * bits;
    const place = bits === 1 ? `X${index >> 3}.${index & 7}` : `${SIZE_LETTERS[bits]}${index}`;
    addresses.set(channel, `%${channel.direction === "input" ? "I" : "Q"}${place}`);
  }
  layouts.set(controller, { revision, addresses });
  return addresses;
}

function ioMapping({ project, item }: Subject, channel: Channel): Remote {
  const isQualified = () => !!channel.variable?.includes(".");
  return new Remote("ScriptIoMapping", {
    get variable() {
      return channel.variable ?? "";
    },
    /** Whether the variable exists shows only in the build. A bare name creates one. */
    set variable(value: unknown) {
      const variable = textOf(value ?? "");
      const [application = ""] = variable.split(".");
      if (variable.includes(".") && !project.applications.some(({ name }) => sameName(name, application)))
        throw new ScriptError(`Invalid application <${application}> in mapping`);
      channel.variable = variable || undefined;
      project.touch();
    },
    get maps_to_existing_variable() {
      return isQualified();
    },
    get mapping_creates_variable() {
      return !!channel.variable && !isQualified();
    },
    get automatic_iec_address() {
      return channel.address === undefined;
    },
    get manual_iec_address() {
      return channel.address ?? addressesBelow(item.controller as Item, project).get(channel) ?? "";
    },
  });
}

function element(
  subject: Subject,
  channel: Channel,
  name: string,
): { fixed: Record<string, unknown>; members: object } {
  const fixed = {
    identifier: name,
    visible_name: name,
    base_type: channel.type,
    bit_size: bitsOf(channel),
    has_sub_elements: false,
    is_mappable_io: true,
  };
  const members = {
    value: "",
    get description() {
      return channel.comment ?? "";
    },
    get user_comment() {
      return channel.comment ?? "";
    },
    set user_comment(value: unknown) {
      channel.comment = textOf(value) || undefined;
      subject.project.touch();
    },
    get io_mapping() {
      return ioMapping(subject, channel);
    },
  };
  return { fixed, members };
}

function unmappable(name: string): object {
  return { name, identifier: name, visible_name: name, description: "", is_mappable_io: false, io_mapping: null };
}

interface Parameter {
  id: number;
  name: string;
  wrap(): Remote;
}

/** `Channel_7.Value` is the element `Value` of the compound parameter `Channel_7`. */
function channelParameters(subject: Subject, device: DeviceSettings): Parameter[] {
  const groups: { name: string; compound: boolean; channels: Channel[] }[] = [];
  for (const channel of device.channels) {
    const [name = "", ...rest] = channel.name.split(".");
    const last = groups.at(-1);
    if (rest.length > 0 && last?.compound && last.name === name && last.channels[0]?.direction === channel.direction)
      last.channels.push(channel);
    else groups.push({ name, compound: rest.length > 0, channels: [channel] });
  }
  return groups.map(({ name, compound, channels }, index) => {
    const first = channels[0] as Channel;
    const id = 0x2000000 + index;
    const own = {
      id: int64(id),
      name,
      channel_type: member("ChannelType", first.direction === "input" ? "Input" : "Output"),
    };
    const wrap = (): Remote => {
      if (!compound) {
        const { fixed, members } = element(subject, first, name);
        return new Remote("ScriptDeviceParameter", members, { fixed: { ...fixed, ...own, iec_type: first.type } });
      }
      const partName = (channel: Channel) => channel.name.slice(name.length + 1);
      const part = (channel: Channel): Remote => {
        const { fixed, members } = element(subject, channel, partName(channel));
        return new Remote("ScriptValueDataElement", members, { fixed });
      };
      const bit_size = channels.reduce((sum, channel) => sum + bitsOf(channel), 0);
      const fixed = { ...unmappable(name), ...own, iec_type: null, bit_size, has_sub_elements: true };
      return new Remote(
        "ScriptDeviceParameter",
        listOf(() => channels, part, partName),
        { fixed },
      );
    };
    return { id, name, wrap };
  });
}

/** Projects in which a script has read a parameter's value. */
const warmedUp = new WeakSet<OpenProject>();

function settingParameters({ project }: Subject, device: DeviceSettings): Parameter[] {
  return Object.entries(describeDevice(device)?.parameters ?? {}).map(([name, { type, value }], index) => {
    const members = {
      get value() {
        warmedUp.add(project);
        return device.parameters?.[name] ?? value;
      },
      /** Any text is accepted. The first write after opening raises, yet takes effect. */
      set value(text: unknown) {
        device.parameters = { ...device.parameters, [name]: textOf(text) };
        if (text === value) delete device.parameters[name];
        if (Object.keys(device.parameters).length === 0) device.parameters = undefined;
        project.touch();
        if (warmedUp.has(project)) return;
        warmedUp.add(project);
        throw new ScriptError("Attempt to write an object with read-only access");
      },
    };
    const fixed = {
      ...unmappable(name),
      id: int64(index + 1),
      default_value: value,
      iec_type: type,
      base_type: type,
      bit_size: valueType(type)?.bits,
      channel_type: member("ChannelType", "None"),
      has_sub_elements: false,
    };
    return { id: index + 1, name, wrap: () => new Remote("ScriptDeviceParameter", members, { fixed }) };
  });
}

function parameterSet(parameters: Parameter[]): Remote {
  return new Remote("ScriptDeviceParameterSet", {
    ...listOf(
      () => parameters,
      ({ wrap }) => wrap(),
      ({ name }) => name,
    ),
    by_id: (id: unknown) => parameters.find((parameter) => parameter.id === id)?.wrap(),
  });
}

/** Channels are no tree children: a card has them as parameters of its connector, a controller as its own. */
export function parameterMembers(subject: Subject, device: DeviceSettings): object {
  const isController = () => subject.item.controller === subject.item;
  const all = () => [...settingParameters(subject, device), ...channelParameters(subject, device)];
  const connector = (): Remote =>
    new Remote("ScriptDeviceConnector", {
      connector_id: 1,
      connector_role: member("ConnectorRole", isController() ? "Parent" : "Child"),
      get host_parameters() {
        return parameterSet(isController() ? [] : all());
      },
    });
  return {
    get device_parameters() {
      return parameterSet(isController() ? all() : []);
    },
    get connectors() {
      return remoteList("ScriptDeviceConnectorSet", () => [1], connector);
    },
  };
}
