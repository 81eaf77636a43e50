import { describe, expect, test } from "vitest";
import { analyze } from "../../server/iec/semantics/index.ts";
import { Compilation } from "../../server/iec/sim/compilation.ts";
import { pousOf } from "../../server/iec/sim/coverage.ts";
import { Simulator } from "../../server/iec/sim/machine.ts";
import { functionOf } from "../../server/iec/sim/routines.ts";
import { compileTasks } from "../../server/iec/sim/tasks.ts";
import { corpus, exportNames, readExport } from "../support/corpus.ts";

describe.skipIf(!corpus)("real exports", () => {
  const files = exportNames(/^(app|library|project)_/);

  test.each(files)("all code of %s compiles, unless it needs a library or the checker refuses it", (file) => {
    const { project, applications } = analyze(readExport(file));
    for (const application of applications) {
      const compilation = new Compilation(application, project.objects);
      const pous = application.symbols.flatMap(pousOf).filter((pou) => application.body(pou));
      for (const pou of pous) functionOf(compilation, pou);
      const reasons = new Simulator(compilation, compileTasks(compilation)).obstacles.map(({ message }) => message);
      expect(reasons.filter((reason) => !/library|does not have|cannot run/.test(reason))).toEqual([]);
    }
  });
});
