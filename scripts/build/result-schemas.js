// Converts the analyses' result types to JSON Schemas, with their doc comments, for the server's OpenAPI document.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";

export const sources = ["src", "tsconfig.json"];

const ENTRY_PATH = resolve("src/server/result-types.ts");
const TYPED_ARRAY_ITEMS = { Float: "number", Int: "integer", Uint: "integer" };

/** Describes types as `JSON.stringify` writes them, except that a typed array is a list. */
class SchemaBuilder {
  /** The schemas of the named object types, by name. */
  schemas = {};
  #namesByType = new Map();

  constructor(checker, { SymbolFlags, TypeFlags }) {
    Object.assign(this, { checker, SymbolFlags, TypeFlags });
  }

  convertType(type) {
    const { checker, TypeFlags } = this;
    if (type.isUnionType()) return this.#convertUnion(type.getTypes());
    if (type.isLiteralType()) return { type: typeof type.value, enum: [type.value] };
    if (type.flags & TypeFlags.StringLike) return { type: "string" };
    if (type.flags & (TypeFlags.Number | TypeFlags.Null)) return { type: checker.typeToString(type) };
    if (type.flags & TypeFlags.Unknown) return {};
    if (!type.isObjectType() && !type.isIntersectionType())
      throw new Error(`A result has the type ${checker.typeToString(type)}, which is not JSON data.`);
    if (type.isTupleType()) {
      const prefixItems = checker.getTypeArguments(type).map((item) => this.convertType(item));
      return { type: "array", prefixItems };
    }
    const name = (type.getAliasSymbol() ?? type.getSymbol())?.name ?? "";
    const itemType = TYPED_ARRAY_ITEMS[/^([A-Za-z]+)\d+Array$/.exec(type.getSymbol()?.name)?.[1]];
    if (itemType) return { type: "array", items: { type: itemType } };
    if (type.getNumberIndexType() && type.getProperty("length"))
      return { type: "array", items: this.convertType(type.getNumberIndexType()) };
    const isNamed = /^[A-Z]/.test(name) && type.getAliasTypeArguments().length === 0;
    return isNamed ? this.#createReference(type, name) : this.#convertObject(type);
  }

  /** Merges the members that differ only in their literal value, and omits `undefined`. */
  #convertUnion(types) {
    const members = types
      .filter(({ flags }) => !(flags & this.TypeFlags.Undefined))
      .map((type) => this.convertType(type));
    const groups = Map.groupBy(members, (member) => (member.enum ? member.type : JSON.stringify(member)));
    const anyOf = [...groups.values()].map((group) => {
      const [{ type, enum: values }] = group;
      if (!values) return group[0];
      return type === "boolean" && group.length > 1 ? { type } : { type, enum: group.flatMap((member) => member.enum) };
    });
    return anyOf.length === 1 ? anyOf[0] : { anyOf };
  }

  #convertObject(type) {
    const { checker, SymbolFlags, TypeFlags } = this;
    const schema = { type: "object", properties: {}, required: [] };
    for (const symbol of type.getProperties()) {
      const valueType = checker.getTypeOfSymbol(symbol);
      const members = valueType.isUnionType() ? valueType.getTypes() : [valueType];
      const definedCount = members.filter(({ flags }) => !(flags & TypeFlags.Undefined)).length;
      if (definedCount === 0 || valueType.getCallSignatures().length > 0) continue;
      const description = checker.getDocumentationCommentOfSymbol(symbol).replace(/\s+/g, " ") || undefined;
      schema.properties[symbol.name] = { ...this.convertType(valueType), description };
      if (!(symbol.flags & SymbolFlags.Optional) && definedCount === members.length) schema.required.push(symbol.name);
    }
    const indexType = type.getStringIndexType() ?? type.getNumberIndexType();
    return indexType ? { ...schema, additionalProperties: this.convertType(indexType) } : schema;
  }

  #createReference(type, baseName) {
    if (!this.#namesByType.has(type.id)) {
      let name = baseName;
      for (let suffix = 2; name in this.schemas; suffix++) name = `${baseName}${suffix}`;
      this.#namesByType.set(type.id, name);
      // The name is reserved first, since a type may contain itself.
      this.schemas[name] = {};
      this.schemas[name] = this.#convertObject(type);
    }
    return { $ref: `#/components/schemas/${this.#namesByType.get(type.id)}` };
  }
}

export async function build() {
  const typescript = await import("typescript/sync");
  using api = new typescript.API();
  const { options } = api.parseConfigFile(resolve("tsconfig.json"));
  const { checker } = api.createProgram([ENTRY_PATH], options).getProject();
  const [resultsSymbol] = checker.getExportsOfModule(checker.getSymbolOfSourceFile(ENTRY_PATH));
  const builder = new SchemaBuilder(checker, typescript);
  const entries = checker
    .getDeclaredTypeOfSymbol(resultsSymbol)
    .getProperties()
    .map((symbol) => [symbol.name, builder.convertType(checker.getTypeOfSymbol(symbol))]);
  writeFileSync(
    "dist/result-schemas.json",
    JSON.stringify({ analyses: Object.fromEntries(entries), schemas: builder.schemas }),
  );
}
