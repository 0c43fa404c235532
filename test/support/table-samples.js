// Small tables and tagged texts of every layout, as the starting points of a fuzz run.

const NPY_HEADER = "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 2), }".padEnd(117);

export const TABLE_SAMPLES = [
  ["a.csv", `Title;;\r\ntext;year;the;of;Total\r\n${"a_x;1851;1,5;NA;9\r\n".repeat(2)}Mean;;1,5;2;9\r\n`],
  ["a.csv", `text,a,b\n${Array.from({ length: 45 }, (_, row) => `a_${row},${row},0.5\n`).join("")}`],
  ["a.csv", 'text,word,n,total\na_x,the,9,20\na_x,"o""f",4,20\nb_y,the,7,30\n'],
  ["a.tsv", 'id\ttext\na\t"One, two\nb\tthree."\nc\t"Four\\" five."\n'],
  ["a.txt", '"a_x" "b_y"\n"the" 5.5 4.25\n"\\"" 2 3e-1\n'],
  ["a.json", '{"texts":[{"name":"a","tokens":9,"totals":{"words":9}}],"features":["x","y"],"counts":[[1,2]]}'],
  ["a.jsonl", '{"id":12345678901234567890,"text":"One.","user":{"name":"a","tags":[1,"b"]}}\n'],
  [
    "a.conllu",
    "# global.columns = ID FORM MISC\n# newdoc id = a\n1-2\tzum\tSpaceAfter=No\n1\tzu\t_\n\n# newdoc\n1\tb\t_\n",
  ],
  ["a.vrt", "<text id=\"a\" author='b'>\n&amp;\tN\tc|d\n<g/>\ne\n</text>\n<text id=f>\ng\tV\n"],
  ["a.npy", Buffer.from(`\x93NUMPY\x01\x00v\x00${NPY_HEADER}\n\x01\x02\x03\x04`, "latin1")],
];
