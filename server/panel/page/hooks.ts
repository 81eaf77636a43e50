import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Problem } from "../../tools/review/api.ts";
import { type Client, problemOf } from "./client.ts";
import type { Theme } from "./transport.ts";

/** A place in the project to show. */
export interface Target {
  id: string;
  part?: string;
  line?: number;
  network?: number;
}

export interface Services {
  client: Client;
  theme: Theme;
  /** Runs what a button asks for, and shows what comes of it. */
  act(work: () => Promise<string | undefined>): Promise<void>;
  open(target: Target): void;
}

export const ServicesContext = createContext<Services | undefined>(undefined);
export const useServices = () => useContext(ServicesContext) as Services;

export interface Loaded<T> {
  data?: T;
  problem?: Problem;
  /** `data` still answers an earlier question. */
  stale: boolean;
}

/** A hidden page still calls now and then, which keeps its server alive. */
const HIDDEN_MS = 60_000;

/**
 * Loads whenever `question` changes, and again `everyMs` after each answer. Calls never pile up, and the last data
 * stays on the screen meanwhile. Without `load` it rests.
 */
export function useLoad<T>(
  load: ((signal: AbortSignal, last: T | undefined) => Promise<T>) | undefined,
  question: unknown[],
  everyMs?: number,
): Loaded<T> {
  const key = JSON.stringify([question, load !== undefined]);
  const [state, setState] = useState<{ data?: T; problem?: Problem; key?: string }>({});
  const latest = useRef({ load, everyMs, data: state.data });
  latest.current = { load, everyMs, data: state.data };
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    let timer: number | undefined;
    const run = async () => {
      clearTimeout(timer);
      timer = undefined;
      const { load, data } = latest.current;
      if (!load) return;
      const outcome = await load(signal, data).then(
        (data) => ({ data, key, problem: undefined }),
        (error) => ({ problem: problemOf(error) }),
      );
      if (signal.aborted) return;
      setState((before) => ({ ...before, ...outcome }));
      const { everyMs } = latest.current;
      if (everyMs) timer = setTimeout(run, document.hidden ? HIDDEN_MS : everyMs);
    };
    document.addEventListener("visibilitychange", () => timer !== undefined && !document.hidden && run(), { signal });
    void run();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [key]);
  return { data: state.data, problem: state.problem, stale: state.key !== key };
}

/** The element's inner size, zero until it is known. */
export function useSize() {
  const ref = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = () => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return { ref, ...size };
}

/** In steps, so that dragging the window's edge does not ask for a picture per pixel. */
export const pictureWidth = (width: number): number => Math.min(1400, Math.max(320, Math.floor(width / 20) * 20));
