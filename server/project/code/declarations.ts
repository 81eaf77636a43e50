import { sameName } from "../../common/names.ts";
import type { Project, ProjectObject } from "../../iec/model.ts";
import { allObjects, isTopLevelCode } from "../../iec/model.ts";
import type { BoundApplication } from "../../iec/semantics/application.ts";
import type { Declaration, Variable, VariableBlock } from "../../iec/syntax/ast.ts";
import { parseDeclaration, parseExpression } from "../../iec/syntax/parse.ts";
import type { Reader } from "../snapshot.ts";
import type { IdeObject, View } from "../view.ts";
import { analysisOf, applicationIn, rootsOf } from "./analyses.ts";
import { analyzeExcerpt, isList, topLevelCode, valuesIn } from "./excerpt.ts";

/**
 * The application, as far as these variables, lists or programs need it. Unless each of them starts from an object's
 * name and is sound, that is all of it, which the search for a bare name and the hint for a wrong one need.
 */
export async function applicationFor(reader: Reader, app: string, names: readonly string[]): Promise<BoundApplication> {
  const { access } = reader;
  // A global variable hides an object of its name.
  await reader.frame("lists");
  await declarationsFor(reader, app, names);
  const { project } = reader.view;
  const roots = rootsOf(project, names);
  const part = roots && applicationIn(analyzeExcerpt(access, project, { names: roots }), app);
  const isSound = (name: string) =>
    part?.lookup(name) ?? part?.bindExpression(name).problems.every(({ severity }) => severity !== "error");
  if (part && names.every(isSound)) return part;
  return applicationIn(analysisOf(access, (await reader.all("code")).project), app);
}

/**
 * As much of the project as tells the types of these variables of the application `app`. It reads the declarations
 * along each name, and the whole project only for a name that is declared in none of those and in no GVL.
 */
export async function declarationsFor(reader: Reader, app: string, variables: readonly string[]): Promise<Project> {
  const lists: string[] = [];
  // Following the last reading first finds all the names at once, unless something along them has changed.
  for (let view = await reader.guess(); ; view = reader.view) {
    const trail = new Trail(variables, lists);
    const found = trail.walk(view);
    if ((await reader.code([app, ...trail.objectNames])) !== view) continue;
    const missing = trail.undeclaredIn(found);
    if (missing.size === 0) return only(view, found);
    const declaring = topLevelCode((await reader.frame("lists")).project).filter(
      (list) => isList(list) && !lists.includes(list.name) && valuesIn(list).some((word) => missing.has(word)),
    );
    if (declaring.length === 0) return (await reader.all("code")).project;
    lists.push(...declaring.map(({ name }) => name));
  }
}

/** The names that some expressions lead to. */
class Trail {
  /** Those that may be an object's, as they are spelt. A type that is none is elementary or a library's. */
  readonly objectNames: Set<string>;
  /** Those that may be a variable's, in lower case. */
  private readonly words = new Set<string>();
  /** Those that must be an object or a global variable, in lower case. */
  private readonly globals = new Set<string>();
  private readonly trees = new Map<ProjectObject, Declaration | undefined>();

  constructor(expressions: readonly string[], objectNames: readonly string[]) {
    this.objectNames = new Set(objectNames);
    for (const expression of expressions) this.follow(parseExpression(expression).tree, []);
  }

  /** Follows the names through the view's declarations, and returns the objects on the way. */
  walk(view: View): IdeObject[] {
    for (;;) {
      const known = this.objectNames.size + this.words.size;
      const found = [...new Set([...this.objectNames].flatMap((name) => view.named(name)))].filter(
        (object) => isTopLevelCode(object) && !object.excluded,
      );
      for (const object of found) this.readOne(this.treeOf(object));
      for (const property of allObjects(found).filter(({ kind }) => kind === "property")) {
        const tree = this.words.has(property.name.toLowerCase()) ? this.treeOf(property) : undefined;
        if (tree && "returnType" in tree) this.follow(tree.returnType, []);
      }
      if (this.objectNames.size + this.words.size === known) return found;
    }
  }

  /** Notes every name in a piece of syntax, around which `locals` are declared. */
  private follow(node: unknown, locals: readonly Variable[]): void {
    if (typeof node !== "object" || node === null) return;
    const { kind, name, member } = node as { kind?: string; name: { text: string }; member: { text: string } };
    if (kind === "member") this.words.add(member.text.toLowerCase());
    if (kind === "named") for (const { text } of [name].flat()) this.objectNames.add(text);
    if (kind === "identifier") {
      const word = name.text.toLowerCase();
      this.words.add(word);
      this.objectNames.add(name.text);
      if (!locals.some((local) => sameName(local.name.text, word))) this.globals.add(word);
    }
    for (const part of Object.values(node)) this.follow(part, locals);
  }

  undeclaredIn(objects: readonly ProjectObject[]): Set<string> {
    const variables = objects.filter(isList).flatMap((list) => blocksOf(this.treeOf(list)).flatMap(variablesOf));
    const names = [...objects.map(({ name }) => name), ...variables.map(({ name }) => name.text)];
    const declared = new Set(names.map((name) => name.toLowerCase()));
    return new Set([...this.globals].filter((word) => !declared.has(word)));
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

/** The applications and these objects, each in its place, without their members and bodies. */
function only(view: View, objects: readonly IdeObject[]): Project {
  const kept = new Set<string>();
  for (const object of [...objects, ...view.ofKind("application")])
    for (let at: IdeObject | undefined = object; at; at = view.parentOf(at)) kept.add(at.id);
  const prune = (all: IdeObject[]): ProjectObject[] =>
    all
      .filter(({ id }) => kept.has(id))
      .map(({ name, path, kind, declaration, children }) => ({
        name,
        path,
        kind,
        declaration,
        children: prune(children),
      }));
  return { name: view.project.name, objects: prune(view.project.objects) };
}
