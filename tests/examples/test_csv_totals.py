#!/usr/bin/env python3
"""Holds csv_totals.c against Python's csv module."""

import csv
import io
import random

from example import ExampleTest, main, numbers

CHUNK = 16
QUOTED = 'a,1,x\n"b,\n""a long key"" that spans chunks",20,"\n,\n"\n"a",-3,5" nail\r\n,"7",\n'


def hash_of(key: str) -> int:
    value = 14695981039346656037
    for byte in key.encode():
        value = (value ^ byte) * 1099511628211 % 2**64
    return value


def rows_of(text: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text, newline="")))


def random_text(rows: int) -> str:
    generator = random.Random(1)
    words = ["".join(generator.choices('ab,"\n ', k=generator.randrange(24))) for _ in range(20)]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [generator.choice(words), generator.randint(-(2**40), 2**40), generator.choice(words)]
        for _ in range(rows)
    )
    return text.getvalue()


class CsvTotals(ExampleTest):
    program = "csv_totals"

    def write(self, text: str, start: int = 0) -> dict[str, object]:
        """Gives the options that read it. What lies before `start` is a hole in the file."""
        path = self.folder / "input.csv"
        with path.open("wb") as file:
            file.seek(start)
            file.write(text.encode())
        return {"input": path, "start": start, "chunk": CHUNK}

    def check(self, text: str, start: int = 0) -> None:
        output = self.output_of(**self.write(text, start))
        rows = rows_of(text)

        ends = [end - start for end in self.saved("ends")]
        starts = [0, *(end + 1 for end in ends)]
        fields = [rows_of(text[a:b] + "\n")[0] or [""] for a, b in zip(starts, ends, strict=False)]
        self.assertEqual(fields, [[field] for row in rows for field in row])

        tallies: dict[int, tuple[int, int, int]] = {}
        for (key, amount, _), first in zip(rows, starts[::3], strict=False):
            total, count, first = tallies.get(hash_of(key), (0, 0, start + first))
            tallies[hash_of(key)] = (total + int(amount), count + 1, first)
        self.assertEqual(self.saved("hashes"), sorted(tallies))
        self.assertEqual(self.saved("totals"), [tallies[key] for key in sorted(tallies)])

        if rows:
            sums = sorted((total for total, _, _ in tallies.values()), reverse=True)
            self.assertEqual(numbers(output, ": # in"), sums[:10])

    def test_an_empty_file_has_no_rows(self) -> None:
        self.check("")

    def test_quotes_span_chunks(self) -> None:
        self.check(QUOTED)

    def test_the_last_newline_may_be_missing(self) -> None:
        self.check(QUOTED[:-1])

    def test_offsets_pass_32_bits(self) -> None:
        self.check(QUOTED, start=2**32 - 20)

    def test_random_rows_have_their_totals(self) -> None:
        self.check(random_text(40))

    def totals_of(self, text: str) -> list[tuple[int, int]]:
        self.assertIn("3 rows, 2 keys", self.output_of(**self.write(text)))
        return sorted((total, count) for total, count, _ in self.saved("totals"))

    def test_a_file_as_people_save_it_has_the_totals_of_the_clean_one(self) -> None:
        clean = "a,1,x\nb,20,y\na,3,z\n"
        for text in [
            "\ufeff" + clean,
            '\ufeff"a"' + clean[1:],
            clean + "\n",
            (clean + "\n\n").replace("\n", "\r\n"),
            "\n" + clean.replace("y\n", "y\n \n,,\n"),
            "a, +1 ,x\nb,\t20,y\na,3,z",
        ]:
            self.assertEqual(self.totals_of(text), [(4, 2), (20, 1)], repr(text))

    def test_a_file_that_cannot_be_read_names_the_cause(self) -> None:
        self.assertIn("start=16", self.error_of(**self.write("key,amount,note\na,1,x\n")))
        self.assertIn("UTF-16", self.error_of(**self.write("a\0,\0")))
        self.assertIn("CR alone", self.error_of(**self.write("a,1,x\rb,2,y\r")))

    def test_too_many_fields_are_counted(self) -> None:
        self.assertIn("at least 12", self.error_of(**self.write(QUOTED), capacity=11))

    def test_the_first_bad_row_is_named(self) -> None:
        for bad in ["a,1\n", "a,1,x,y\n", "a,1x,y\n", "a,1 2,y\n", "a,,\n"]:
            self.assertIn("in row 5", self.error_of(**self.write(QUOTED + bad + bad)))

    def test_an_open_quote_is_refused(self) -> None:
        self.assertIn("never closed in field 13", self.error_of(**self.write(QUOTED + '"a,1,x\n')))


if __name__ == "__main__":
    main(CsvTotals)
