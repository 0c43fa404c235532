// Generates the TypeScript interface of the kernels from the signatures and doc comments of what each index.ts exports.

const ELEMENT_TYPES = ["u8", "u16", "i32", "u32", "i64", "u64", "f32", "f64"];
/** The types that cross the boundary as a JavaScript number. `usize` is missing, so that every address has a type. */
const NUMBER_TYPES = ["u8", "u16", "i32", "u32", "f32", "f64"];

const PREAMBLE = `// Generated from assembly/ by scripts/build/kernels.js. Do not edit.

declare const pointerBrand: unique symbol;
declare const handleBrand: unique symbol;

export type ElementType = ${ELEMENT_TYPES.map((name) => `"${name}"`).join(" | ")};

/** The address of an array of \`T\` in a workspace. At run time it is a number, which is negative above 2 GiB. */
export interface Pointer<T extends ElementType> {
  readonly [pointerBrand]: T;
}

/** The address of an instance of a kernel class. \`T\` is the element type of a generic class such as \`List\`. */
export interface Handle<ClassName extends HandleClass, T extends ElementType = never> {
  readonly [handleBrand]: readonly [ClassName, T];
}
`;

/** Returns the doc comment before an AssemblyScript declaration, or "" if it has none. */
function getDocComment({ range, decorators }) {
  const { text } = range.source;
  const lineStart = text.lastIndexOf("\n", (decorators?.[0].range ?? range).start) + 1;
  const precedingText = text.slice(0, lineStart).trimEnd();
  if (!precedingText.endsWith("*/")) return "";
  return precedingText.slice(precedingText.lastIndexOf("/**")).replaceAll(/\n +/g, "\n ");
}

function throwBoundaryError(element, message) {
  throw new Error(`${element.declaration.range.source.normalizedPath}: ${element.name} ${message}.`);
}

function formatDocumented(element, code) {
  const docComment = getDocComment(element.declaration) || throwBoundaryError(element, "needs a doc comment");
  return `${docComment}\n${code}`;
}

function formatBlock(members) {
  return `{\n${members.join("\n").replaceAll(/^/gm, "  ")}\n}`;
}

/** Returns the elements that the index files export, by name. */
function collectExports(program) {
  const exportsByName = new Map();
  for (const file of program.filesByName.values()) {
    if (!/^assembly\/.+\/index$/.test(file.internalName)) continue;
    for (const [name, element] of [file, ...(file.exportsStar ?? [])].flatMap(({ exports }) => [...(exports ?? [])])) {
      if (exportsByName.has(name)) throwBoundaryError(element, `is a second export named ${name}`);
      exportsByName.set(name, element);
    }
  }
  return exportsByName;
}

/** An asc transform that generates the TypeScript bindings as `source`. */
export class BindingGenerator {
  source = "";
  #compiler;
  #binaryen;
  #program;
  #exports;
  #handleClasses = new Map();

  constructor(compiler, binaryen) {
    this.#compiler = compiler;
    this.#binaryen = binaryen;
  }

  afterInitialize(program) {
    this.#program = program;
    this.#exports = collectExports(program);
  }

  afterCompile(module) {
    const { ElementKind, CommonFlags } = this.#compiler;
    const [values, kernels] = [[], []];
    for (const [name, element] of this.#exports) {
      if (element.kind === ElementKind.Enum) values.push(this.#formatEnum(module, name, element));
      else if (element.kind === ElementKind.Global) values.push(this.#formatConstant(module, name, element));
      else if (element.kind !== ElementKind.FunctionPrototype) throwBoundaryError(element, "cannot be exported");
      else if (!getDocComment(element.declaration).includes("@internal"))
        kernels.push(this.#formatFunction(name, element));
    }
    const hostFunctions = [...this.#program.elementsByName.values()]
      .filter((element) => element.is(CommonFlags.Declare) && element.internalName.startsWith("assembly/"))
      .map((element) => this.#formatHostFunction(element));
    const classNames = [...this.#handleClasses.keys()].sort((a, b) => a.localeCompare(b, "en"));
    this.source = `${[
      PREAMBLE.trimEnd(),
      `export type HandleClass =${classNames.map((name) => `\n  | "${name}"`).join("")};`,
      ...values,
      `/** The exports of the WebAssembly module. */\nexport interface Kernels ${formatBlock(kernels)}`,
      `/** What the module imports from "host". */\nexport interface HostFunctions ${formatBlock(hostFunctions)}`,
    ].join("\n\n")}\n`;
  }

  /** Returns the value of an exported constant, and removes the export so that the optimizer can drop the global. */
  #extractConstant(module, exportName, element) {
    const { getExportInfo, getGlobalInfo, getExpressionInfo } = this.#binaryen;
    const { mutable, init } = getGlobalInfo(module.getGlobal(getExportInfo(module.getExport(exportName)).value));
    if (mutable) throwBoundaryError(element, "must be a compile-time constant");
    module.removeExport(exportName);
    return getExpressionInfo(init).value;
  }

  #formatConstant(module, name, element) {
    return formatDocumented(element, `export const ${name} = ${this.#extractConstant(module, name, element)};`);
  }

  #formatEnum(module, name, element) {
    const members = [...element.members].map(([key, member]) => {
      const value = this.#extractConstant(module, `${name}.${key}`, member);
      return `${getDocComment(member.declaration)}\n${key}: ${value},`.trimStart();
    });
    const object = `export const ${name} = ${formatBlock(members)} as const;`;
    return formatDocumented(element, `${object}\nexport type ${name} = (typeof ${name})[keyof typeof ${name}];`);
  }

  #formatHostFunction(element) {
    if (element.declaration.overriddenModuleName !== "host")
      throwBoundaryError(element, "must be declared in assembly/engine/host.ts");
    return this.#formatFunction(element.name, element, true);
  }

  /** JavaScript may pass `null` and booleans into WebAssembly, but only numbers come out. */
  #formatFunction(name, element, isHostFunction = false) {
    const { parameters, returnType } = element.declaration.signature;
    const parameterList = parameters
      .map((parameter) => `${parameter.name.text}: ${this.#formatType(parameter.type, element, !isHostFunction)}`)
      .join(", ");
    const signature = `(${parameterList}) => ${this.#formatType(returnType, element, isHostFunction)}`;
    const typeParameter = /\bT>/.test(signature) ? "<T extends ElementType>" : "";
    return formatDocumented(element, `${name}: ${typeParameter}${signature};`);
  }

  #formatType(node, element, isIntoWasm) {
    const name = node.name?.identifier.text;
    if (name === "void") return "void";
    if (name === "bool") return isIntoWasm ? "boolean" : "0 | 1";
    if (NUMBER_TYPES.includes(name)) return "number";
    if (node.isNullable && !isIntoWasm) throwBoundaryError(element, "cannot pass null to JavaScript");
    const nullSuffix = node.isNullable ? " | null" : "";
    const elementTypes = (node.typeArguments ?? []).map((argument) => formatElementType(argument, element));
    if (name === "Ptr" || name === "UnionPtr") return `Pointer<${elementTypes.join(" | ")}>${nullSuffix}`;

    const { ElementKind } = this.#compiler;
    const type = element.file.lookup(name, true);
    if (type?.kind === ElementKind.Enum) {
      if (this.#exports.get(name) !== type) throwBoundaryError(element, `uses ${name}, which no index.ts exports`);
      return name;
    }
    if (type?.kind !== ElementKind.ClassPrototype)
      throwBoundaryError(element, `uses ${node.range.toString()}. Use a number, bool, enum, Ptr<T> or class`);
    if (this.#handleClasses.getOrInsert(name, type) !== type)
      throwBoundaryError(element, `uses a second class named ${name}`);
    return `Handle<${[`"${name}"`, ...elementTypes].join(", ")}>${nullSuffix}`;
  }
}

function formatElementType(node, element) {
  const name = node.name.identifier.text;
  if (name === "AnyElement") return "T";
  if (!ELEMENT_TYPES.includes(name)) throwBoundaryError(element, `uses ${name} as an element type`);
  return `"${name}"`;
}
