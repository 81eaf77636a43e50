import { sameName } from "../../common/names.ts";
import type { Project, ProjectObject } from "../../iec/model.ts";
import { allObjects } from "../../iec/model.ts";
import type { BoundApplication } from "../../iec/semantics/application.ts";
import { analyze } from "../../iec/semantics/index.ts";
import type { Declaration, Variable, VariableBlock } from "../../iec/syntax/ast.ts";
import { parseDeclaration, parseExpression } from "../../iec/syntax/parse.ts";
import { withLibraryApis } from "../config/known-apis.ts";
import { MOST_LOOKUPS, type Reader } from "../snapshot.ts";
import { analysisOf, applicationIn } from "./analyses.ts";
import { codeDeclaring, codeNamed, withCode, withoutBodies, wordsIn } from "./excerpt.ts";

/**
 * The application, with the declarations along these variables, lists or programs. Unless each of them is sound, that is
 * all of it, which the search for a program's variable, a mapped one, and the hint for a wrong name need.
 */
export async function applicationFor(reader: Reader, app: string, names: readonly string[]): Promise<BoundApplication> {
  const { access } = reader;
  const part = applicationIn(analyze(withLibraryApis(access, await declarationsAlong(reader, names))), app);
  const isSound = (name: string) => {
    const [root = ""] = wordsIn(name);
    const symbol = part.lookup(root);
    if (!symbol || part.unitOf(symbol.path)?.origin === "mapping") return false;
    return part.lookup(name) ?? part.bindExpression(name).problems.every(({ severity }) => severity !== "error");
  };
  return names.every(isSound) ? part : applicationIn(analysisOf(access, (await reader.all()).project), app);
}

/** The project with no more code than tells the types of these expressions. */
async function declarationsAlong(reader: Reader, expressions: readonly string[]): Promise<Project> {
  // Following the last reading first finds all the names at once, unless something along them has changed.
  for (let view = await reader.guess(); ; view = reader.view) {
    const trail = new Trail(expressions);
    const found = trail.walk(view.project);
    const names = [...found].map(({ name }) => name);
    if (names.length <= MOST_LOOKUPS) reader.expect(...names);
    // Any list may hide an object by a variable of its name, and any enum may supply a bound or a length.
    await reader.frame("values");
    if ((await reader.code(names)) !== view) continue;
    return {
      ...view.project,
      objects: withCode(view.project.objects, (code) => (found.has(code) ? withoutBodies(code) : undefined)),
    };
  }
}

/** The names that some expressions lead to. */
class Trail {
  /** Those that may be an object's, in lower case. A type that is none is elementary or a library's. */
  private readonly objectNames = new Set<string>();
  /** Those that may be a variable's. */
  private readonly words = new Set<string>();
  /** Those that must be an object, a global variable or an enum value. */
  private readonly globals = new Set<string>();
  private readonly trees = new Map<ProjectObject, Declaration | undefined>();

  constructor(expressions: readonly string[]) {
    for (const expression of expressions) this.follow(parseExpression(expression).tree, []);
  }

  /** Follows the names through the project's declarations, and returns the objects on the way. */
  walk(project: Project): Set<ProjectObject> {
    const count = () => this.objectNames.size + this.words.size + this.globals.size;
    for (;;) {
      const known = count();
      const found = new Set([
        ...[...this.objectNames].flatMap((name) => codeNamed(project, name)),
        ...[...this.globals].flatMap((name) => codeDeclaring(project, name)),
      ]);
      for (const object of found) this.readOne(this.treeOf(object));
      for (const property of allObjects([...found]).filter(({ kind }) => kind === "property")) {
        const tree = this.words.has(property.name.toLowerCase()) ? this.treeOf(property) : undefined;
        if (tree && "returnType" in tree) this.follow(tree.returnType, []);
      }
      if (count() === known) return found;
    }
  }

  /** Notes every name in a piece of syntax, around which `locals` are declared. */
  private follow(node: unknown, locals: readonly Variable[]): void {
    if (typeof node !== "object" || node === null) return;
    const { kind, name, member } = node as { kind?: string; name: { text: string }; member: { text: string } };
    if (kind === "member") this.words.add(member.text.toLowerCase());
    if (kind === "named") for (const { text } of [name].flat()) this.objectNames.add(text.toLowerCase());
    if (kind === "identifier") {
      const word = name.text.toLowerCase();
      this.words.add(word);
      this.objectNames.add(word);
      if (!locals.some((local) => sameName(local.name.text, word))) this.globals.add(word);
    }
    for (const part of Object.values(node)) this.follow(part, locals);
  }

  private readOne(tree: Declaration | undefined): void {
    const wanted = ({ name }: Variable) => this.words.has(name.text.toLowerCase());
    if (tree?.kind === "type") {
      for (const { type, extends: base } of tree.definitions)
        this.follow([base, "fields" in type ? type.fields.filter(wanted).map((field) => field.type) : type], []);
    } else if (tree && tree.kind !== "variables") this.follow(tree.extends, []);
    const blocks = blocksOf(tree);
    const locals = blocks.filter(({ section }) => section !== "VAR_EXTERNAL").flatMap(variablesOf);
    for (const { variables, constant, section } of blocks) {
      for (const { name, type, initial } of variables.filter(wanted)) {
        this.follow([type, constant && initial], locals);
        if (section === "VAR_EXTERNAL") this.globals.add(name.text.toLowerCase());
      }
    }
  }

  private treeOf(object: ProjectObject): Declaration | undefined {
    if (!this.trees.has(object)) this.trees.set(object, parseDeclaration(object.declaration ?? "").tree);
    return this.trees.get(object);
  }
}

const blocksOf = (tree: Declaration | undefined) => (tree && tree.kind !== "type" ? tree.blocks : []);
const variablesOf = (block: VariableBlock) => block.variables;
