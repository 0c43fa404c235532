// The code is type-checked against the Node platform. This fails to compile unless the browser's has the same exports.
type AssertAssignable<Actual extends Expected, Expected> = Actual;

export type BrowserPlatform = AssertAssignable<typeof import("./index.ts"), typeof import("../node/index.ts")>;
