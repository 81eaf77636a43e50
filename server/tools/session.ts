import { Failure } from "../common/failure.ts";
import { type Environment, stateFolder } from "../common/home.ts";
import { nearNames } from "../common/names.ts";
import { IdeClient } from "../ide/client.ts";
import type { Ide } from "../ide/ide.ts";
import { parseArguments } from "./arguments.ts";
import type { Context } from "./context.ts";
import { tools } from "./index.ts";
import { asFailure, failureText } from "./reply.ts";
import type { Tool } from "./tool.ts";

export interface SessionOptions {
  env: Environment;
  cwd: string;
  oneShot?: boolean;
  /** Settings that are known only once an IDE of our own has started. Calls to the IDE wait for them. */
  ideEnv?: Promise<Environment>;
}

export interface RunOptions {
  signal?: AbortSignal;
  onProgress?(message: string): void;
}

export interface Reply {
  text: string;
  data: unknown;
  /** PNG files. */
  images: string[];
  /** An error, or bad news such as a build that failed. */
  failed: boolean;
  error?: Failure;
}

/** One caller's conversation with the IDE: an MCP client, one command, or the panel. */
export class Session {
  readonly home: string;
  private readonly states = new Map<unknown, unknown>();
  private readonly client: Promise<IdeClient>;
  /** The project of the last reply that the caller got. Its edits and actuations are meant for that one. */
  private project: string | null | undefined;

  constructor(private readonly options: SessionOptions) {
    this.home = stateFolder(options.env);
    this.client = Promise.resolve(options.ideEnv).then((extra) => new IdeClient({ ...options.env, ...extra }));
    // Each call that needs the IDE reports the failure.
    this.client.catch(() => {});
  }

  get clientConfirms(): boolean {
    return false;
  }

  /** Runs a tool for its data, and throws its failure. */
  async run(tool: Tool | string, args: unknown = {}, options: RunOptions = {}): Promise<unknown> {
    const { data, error } = await this.reply(typeof tool === "string" ? tool : tool.name, args, options);
    if (error) throw error;
    return data;
  }

  /** Runs a tool for a face. Never throws. */
  async reply(name: string, args: unknown, options: RunOptions = {}): Promise<Reply> {
    let used: IdeClient | undefined;
    const notices: string[] = [];
    try {
      const tool = findTool(name);
      const ide: Ide = {
        call: async (operation, data, callOptions) => {
          used = await this.client;
          if (!this.project && tool.effect !== "read") {
            await used.call("ping" as never, {} as never, options);
            this.project = used.project;
          }
          return used.call(operation, data, { project: this.project ?? undefined, ...options, ...callOptions });
        },
      };
      const data = await tool.run(parseArguments(tool, args), this.context(ide, notices, options));
      const lines = [...notices, ...(used ? this.adopt(used.project, tool) : []), tool.render(data)];
      return { text: lines.join("\n"), data, images: tool.images?.(data) ?? [], failed: tool.failed?.(data) ?? false };
    } catch (thrown) {
      const error = asFailure(thrown);
      const { code, message, remedy } = error;
      const text = [...notices, failureText(error)].join("\n");
      return { text, data: { error: { code, message, remedy } }, images: [], failed: true, error };
    }
  }

  close(): void {
    this.client.then(
      (client) => client.close(),
      () => {},
    );
  }

  private context(
    ide: Ide,
    notices: string[],
    { signal = new AbortController().signal, onProgress }: RunOptions,
  ): Context {
    return {
      ide,
      home: this.home,
      cwd: this.options.cwd,
      oneShot: this.options.oneShot ?? false,
      signal,
      notice: (line) => notices.push(line),
      progress: onProgress ?? (() => {}),
      state: <T>(create: (home: string) => T): T => {
        if (!this.states.has(create)) this.states.set(create, create(this.home));
        return this.states.get(create) as T;
      },
    };
  }

  /** The caller is told when the engineer has opened another project, and means that one from then on. */
  private adopt(open: string | null | undefined, tool: Tool): string[] {
    const before = this.project;
    // Until it is told of another, a caller whose project was closed still means that one.
    if (open || tool.effect !== "read") this.project = open;
    if (!before || !open || before === open || tool.effect !== "read") return [];
    return [`Note: the IDE now has ${open} open, no longer ${before}.`];
  }
}

function findTool(name: string): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  const near = nearNames(
    name,
    tools.map((candidate) => candidate.name),
  );
  throw new Failure(
    "unknown_tool",
    `There is no tool ${name}.`,
    near.length > 0 ? `Did you mean ${near.join(" or ")}?` : "",
  );
}
