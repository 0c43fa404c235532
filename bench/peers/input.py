"""input.py CORPUS MFW ENCODING: reads each format with Python's fastest reader, and counts words with Polars.

CORPUS is a directory or a zip archive. Prints CSV with the most frequent words as its header, and a row per text with
its token count and word counts.
"""

import csv
import gzip
import json
import os
import sys
import zipfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

CORE_COUNT = len(os.sched_getaffinity(0))

corpus_path, mfw, encoding = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]


def extract_paragraphs(markup, parser_name="XMLParser"):
    from lxml import etree

    root = etree.fromstring(markup, getattr(etree, parser_name)(encoding="utf-8", huge_tree=True))
    paragraphs = next(root.iter("{*}body")).iter("{*}p")
    return "\n".join(
        etree.tostring(paragraph, method="text", encoding=str, with_tail=False) for paragraph in paragraphs
    )


def read_epub(path):
    archive = zipfile.ZipFile(path)
    chapter_names = [name for name in archive.namelist() if "/text/" in name]
    return "\n".join(extract_paragraphs(archive.read(name), "HTMLParser") for name in chapter_names)


def read_pdf(path):
    import pypdfium2

    # PDFium replaces a hyphen at a line break by U+FFFE.
    return "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)).replace("\ufffe", "")


def read_conllu(path):
    schema = {str(column): pl.String for column in range(10)}
    rows = pl.scan_csv(path, separator="\t", has_header=False, comment_prefix="#", quote_char=None, schema=schema)
    return rows.select(pl.col("1").str.join(" ")).collect().item()


READERS = {
    ".txt": lambda path: path.read_bytes().decode(encoding),
    ".gz": lambda path: gzip.decompress(path.read_bytes()).decode(),
    ".xml": lambda path: extract_paragraphs(path.read_bytes()),
    ".html": lambda path: extract_paragraphs(path.read_bytes(), "HTMLParser"),
    ".docx": lambda path: extract_paragraphs(zipfile.ZipFile(path).read("word/document.xml")),
    ".epub": read_epub,
    ".csv": lambda path: pl.read_csv(path)["text"].item(),
    ".jsonl": lambda path: json.loads(path.read_bytes())["text"],
    ".conllu": read_conllu,
}

paths = sorted((zipfile.Path(corpus_path) if corpus_path.is_file() else corpus_path).iterdir(), key=str)
if paths[0].suffix == ".pdf":
    # PDFium is not thread-safe. The processes are forked before Polars is imported, which starts threads.
    with ProcessPoolExecutor(CORE_COUNT) as pool:
        READERS[".pdf"] = dict(zip(paths, pool.map(read_pdf, paths))).get

import polars as pl  # noqa: E402


def count_words(path):
    words = pl.Series("word", [READERS[path.suffix](path)]).str.to_lowercase().str.extract_all(r"\p{L}[\p{L}\p{M}]*")
    return words.explode(empty_as_null=False).value_counts()


with ThreadPoolExecutor(CORE_COUNT) as pool:
    word_counts = list(pool.map(count_words, paths))
totals = pl.concat(word_counts).group_by("word").sum()
top_words = totals.top_k(mfw, by="count").sort(["count", "word"], descending=[True, False]).select("word")
writer = csv.writer(sys.stdout, lineterminator="\n")
writer.writerow(["_tokens", *top_words["word"]])
for counts in word_counts:
    top_counts = top_words.join(counts, on="word", how="left", maintain_order="left")["count"].fill_null(0)
    writer.writerow([counts["count"].sum(), *top_counts])
