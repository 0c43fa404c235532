import { expect, test } from "vitest";
import { createTempDirectory, parseCsv, runBurrows } from "../support/run.js";

const FILES = { train: "1,red,a\n2,red,a\n9,blue,b\n10,blue,b\n", test: "3,red,a\n8,red,b\n" };

const runKnn = (args, files) =>
  runBurrows("knn", "-f", "train", "-t", "test", ...args, { cwd: createTempDirectory({ ...FILES, ...files }) });

test("knn prints TiMBL's lines, and the accuracy on standard error", () => {
  const { stdout, stderr } = runKnn(["-m", "O:N1", "-w0", "-a", "0", "+vdb", "+v", "di+cm"]);
  expect(stdout).toBe(
    "3,red,a,a { a 1.00000 }        0.11111111111111\n8,red,b,a { a 1.00000 }        0.66666666666667\n",
  );
  expect(stderr).toMatch(/^overall accuracy: 0.500000 \(1\/2\)\n.*a +b\na +1 +0\nb +1 +0\n$/);
});

// The expected lines are those of TiMBL 6.5.
test.each([
  [
    "-a ib1 -k3 -dED2 +vdb+f +D -p 10 --Treeorder=GRO",
    "a,x,Van Dyck\nb,y,Fox\na,y,Van Dyck\n",
    "a,x,Van Dyck,Van Dyck { Van\\_Dyck 1.57808, Fox 0.0782352 }",
  ],
  ["-k3 -G +vdb+cf+di -vdi", "a,x,P\nb,y,Q\na,y,P\n", "a,x,P,P [0.666667] { P 0.666667, Q 0.333333 }"],
  ["-G1 +vdb", "a,x,Z\nb,y,A\nc,z,M\n", "a,x,Z,Z { Z 0.500000, A 0.250000, M 0.250000 }"],
  ["-T1 +vdb", "P,a,x\nQ,b,y\n", "a,x,P,P { P 1.00000 }"],
  ["+vdb", "a\\b x P\\Q\nb y R\n", "a\\\\b x P\\\\Q P\\Q { P\\\\Q 1.00000 }"],
  ["-F Tabbed", "a b\tx,1\tVan Dyck\nb\ty\tFox\n", "a b\tx,1\tVan Dyck\tVan Dyck"],
  ["-k1", "% a, b\n@RELATION r\n@attribute f {a,b}\n@attribute c {P,Q}\n@data\n% c,d\na,P\nb,Q\n", "a,P,P"],
])("knn %s reads %j as TiMBL does", (flags, rows, line) => {
  expect(runKnn(flags.split(" "), { train: rows, test: rows }).stdout.split("\n")[0]).toBe(line);
});

test("knn writes CSV with --format csv", () => {
  expect(parseCsv(runKnn(["--format", "csv"]).stdout)[1]).toEqual({
    row: 2,
    label: "b",
    predicted: "a",
    distance: 0.5,
  });
});

test.each([
  [["-q2"], "There is no option -q."],
  [["-a1"], "is -a0 (IB1), not -a1."],
  [["+%"], "There is no option +%."],
  [["-Fsparse"], "expects C4.5, ARFF, Columns or Tabbed"],
  [["-T4"], "the rows of train have 3 fields"],
  [["--Beam=3"], "There is no option --Beam."],
  [["+v", "db+md"], 'but got "md"'],
  [["-k0"], "--k expects an integer"],
  [["-o", "train"], "-o train would overwrite an input file."],
  [["-W", "train"], "-W train would overwrite an input file."],
])("knn rejects %j as a usage error", (args, message) => {
  expect(runKnn(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("knn exits with status 1 for an invalid file, and names it", () => {
  expect(runKnn([], { train: " \n" })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("train has no rows."),
  });
});
