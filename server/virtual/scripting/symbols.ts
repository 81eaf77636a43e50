import { sameName } from "../../common/names.ts";
import type { Block, Variable, VariableList } from "../../iec/semantics/symbols.ts";
import { typeName } from "../../iec/semantics/types.ts";
import { keywords, listOf, Remote, ScriptError } from "../link/values.ts";
import type { Item } from "../state/item.ts";
import type { Subject } from "./context.ts";
import { ENUMS, flags, flagsOf } from "./enums.ts";

type Signature = Block | VariableList;

const { None, Read, Write, ReadWrite } = ENUMS.SymbolAccess;
const BY_ATTRIBUTE: Record<string, number> = { none: None, read: Read, write: Write, readwrite: ReadWrite };

const keyOf = ({ owner, name }: Variable): string => `${owner.name}.${name}`;

function symbolVariable({ project, item }: Subject, variable: Variable): Remote {
  const maximal = variable.constant ? Read : ReadWrite;
  const attribute = [...variable.attributes, ...variable.owner.attributes].find(({ name }) => name === "symbol");
  const byAttribute = attribute && (BY_ATTRIBUTE[attribute.value?.toLowerCase() ?? "readwrite"] ?? None);
  const configured = () => item.content.symbols?.[keyOf(variable)] ?? None;
  const access = (value: number) => flags("SymbolAccess", value);
  return new Remote("ScriptSymbolConfigVariable", {
    name: variable.name,
    type: typeName(variable.type),
    comment: variable.comment ?? "",
    maximal_access: access(maximal),
    exported_via_attribute: !!byAttribute,
    attribute_access: access(byAttribute ?? None),
    get effective_access() {
      return access((byAttribute ?? configured()) & maximal);
    },
    get configured_access() {
      return access(configured());
    },
    set configured_access(value: unknown) {
      const wanted = flagsOf("SymbolAccess", value);
      if (wanted & ~maximal) throw new ScriptError("The access exceeds the variable's maximal access.", "ValueError");
      const symbols = { ...item.content.symbols, [keyOf(variable)]: wanted };
      if (wanted === None) delete symbols[keyOf(variable)];
      item.content.symbols = Object.keys(symbols).length > 0 ? symbols : undefined;
      project.touch();
    },
  });
}

function signatureList(subject: Subject, signatures: Signature[], shown: (variable: Variable) => boolean): Remote {
  const wrap = ({ name, variables }: Signature): Remote =>
    new Remote("ScriptSymbolConfigSignature", {
      name,
      full_qualified_name: name,
      library_id: "",
      get variables() {
        return variables.filter(shown).map((variable) => symbolVariable(subject, variable));
      },
    });
  return new Remote("ScriptSymbolConfigSignatureCollection", {
    ...listOf(
      () => signatures,
      wrap,
      ({ name }) => name,
    ),
    find(name: string) {
      const found = signatures.find((signature) => sameName(signature.name, name));
      return found && wrap(found);
    },
  });
}

export function symbolConfiguration(subject: Subject): object {
  const { compiler, project, item } = subject;
  const application = item.closest("application") as Item;
  const signatures = (): Signature[] => {
    const [bound] = compiler.analysis(project, application).applications;
    const programs = bound?.symbols.filter(
      (symbol): symbol is Block => symbol.kind === "program" && bound.reachable().has(symbol.path),
    );
    return [...(bound?.lists ?? []), ...(programs ?? [])].filter(
      ({ library, variables }) => !library && variables.length > 0,
    );
  };
  const isConfigured = (variable: Variable) => item.content.symbols?.[keyOf(variable)] !== undefined;
  return {
    /** Empty until the application has been built. */
    get_all_signatures: keywords("compile", (compile = true) => {
      if (compile) compiler.build(project, application, false);
      return signatureList(subject, compiler.wasBuilt(application) ? signatures() : [], () => true);
    }),
    get_only_configured_signatures: () =>
      signatureList(
        subject,
        signatures().filter(({ variables }) => variables.some(isConfigured)),
        isConfigured,
      ),
  };
}
