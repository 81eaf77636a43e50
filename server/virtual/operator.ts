import { setTimeout as sleep } from "node:timers/promises";
import type { DesktopEvents, HostProcess } from "./link/host-process.ts";
import type { Operator, OperatorMode, ShownWindow } from "./types.ts";

const ANSWERS = { approve: /^&?(allow( once)?|yes|ok)$/i, deny: /^&?(deny|no|cancel)$/i };

/** How long a person reads before clicking. The PC's clock skips it. */
const READING_MS = 1100;

export class VirtualOperator implements Operator, DesktopEvents {
  readonly windows: ShownWindow[] = [];
  onAnswer?: (window: ShownWindow) => void;
  private readonly open = new Map<number, { window: ShownWindow; markClosed(): void }>();
  private readonly taken = new Set<ShownWindow>();
  private readonly waiting: ((window: ShownWindow) => void)[] = [];
  private readonly expected = new Map<string, (window: ShownWindow) => void>();

  constructor(
    public mode: OperatorMode,
    private readonly host: HostProcess,
    private readonly skipTime: (ms: number) => Promise<void>,
  ) {}

  nextWindow(): Promise<ShownWindow> {
    return new Promise((resolve) => {
      this.waiting.push(resolve);
      this.handOut();
    });
  }

  /** The next window of this title is someone else's to answer. */
  expect(title: string): Promise<ShownWindow> {
    return new Promise((resolve) => this.expected.set(title, resolve));
  }

  opened(id: number, shown: Parameters<DesktopEvents["opened"]>[1]): void {
    let markClosed = (): void => {};
    const closed = new Promise<void>((resolve) => {
      markClosed = resolve;
    });
    const window: ShownWindow = {
      ...shown,
      closed,
      attempt: async (button, by) => (await this.press(id, window, button, by)) === "pressed",
      click: (button) => this.click(id, window, button),
      fill: (...texts) => this.host.request("fill", id, texts),
      close: () => this.host.request("close", id).then(() => closed),
    };
    const claim = this.expected.get(window.title);
    this.open.set(id, { window, markClosed });
    if (claim) {
      this.expected.delete(window.title);
      this.taken.add(window);
      claim(window);
      return;
    }
    this.windows.push(window);
    this.handOut();
    // It fails only when the IDE is stopped meanwhile.
    if (this.mode !== "absent") this.answer(window, ANSWERS[this.mode]).catch(() => {});
  }

  closed(id: number): void {
    this.open.get(id)?.markClosed();
    this.open.delete(id);
  }

  private handOut(): void {
    for (const { window } of this.open.values()) {
      if (this.taken.has(window) || this.waiting.length === 0) continue;
      this.taken.add(window);
      this.waiting.shift()?.(window);
    }
  }

  private async answer(window: ShownWindow, wanted: RegExp): Promise<void> {
    if (window.buttons.some((text) => wanted.test(text))) await window.click(wanted);
    else if (window.modal) await window.close();
    else return;
    this.onAnswer?.(window);
  }

  private async click(id: number, window: ShownWindow, button: string | RegExp): Promise<void> {
    if (!window.modal && !ANSWERS.deny.test(captionOf(window, button))) await this.skipTime(READING_MS);
    while ((await this.press(id, window, button, "mouse")) === "disabled") await sleep(10);
  }

  private async press(id: number, window: ShownWindow, button: string | RegExp, by: string): Promise<string> {
    const before = window.answer;
    // Noted first: the reply to the approved call can overtake the host's report of the click.
    window.answer = captionOf(window, button);
    const outcome = await this.host.request<string>("press", id, window.buttons.indexOf(window.answer), by);
    if (outcome !== "pressed") window.answer = before;
    return outcome;
  }
}

function captionOf({ buttons, title }: ShownWindow, button: string | RegExp): string {
  const caption = buttons.find((text) => (typeof button === "string" ? text === button : button.test(text)));
  if (caption === undefined) throw new Error(`"${title}" has no button ${button}, only ${buttons.join(", ")}.`);
  return caption;
}
