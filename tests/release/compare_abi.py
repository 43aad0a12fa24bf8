"""compare_abi.py OLD.xml NEW.xml

Compares two of abidw's descriptions of the library, and fails if the new one breaks the old.

abidiff cannot be told that a struct may grow into its `reserved` members and nowhere else, so the
rule is here: whatever was public stays as it was, and a new member lies within what was reserved.
"""

import sys
from dataclasses import dataclass
from typing import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


@dataclass(frozen=True)
class Member:
    type: str
    start: int  # in bits, as is `end`
    end: int


@dataclass
class Struct:
    bits: int
    members: dict[str, Member]


class Library:
    """The public functions, types and enumerators in one description."""

    def __init__(self, path: str) -> None:
        root = ElementTree.parse(path).getroot()
        self.types = {e.attrib["id"]: e for e in root.iter() if "id" in e.attrib}
        self.facts = {"the soname": root.get("soname", "")}
        self.structs: dict[str, Struct] = {}
        # By name, as abidw does not link every function to its symbol.
        functions = {e.attrib["name"]: e for e in root.iter("function-decl")}
        for symbol in root.findall("elf-function-symbols/elf-symbol"):
            name = symbol.attrib["name"]
            self.facts[f"function {name}"] = self.signature(functions[name])
        for element in root.iter():
            if "include/gridsweep/" in element.get("filepath", ""):
                self.add_type(element)

    def add_type(self, element: Element) -> None:
        name = element.get("name", "")
        if element.tag == "enum-decl":
            for enumerator in element.iter("enumerator"):
                self.facts[f"enumerator {enumerator.attrib['name']}"] = enumerator.attrib["value"]
        elif element.tag == "typedef-decl":
            self.facts[f"type {name}"] = self.spell(element)
        elif element.tag in ("class-decl", "union-decl") and "size-in-bits" in element.attrib:
            members = {}
            for place in element.findall("data-member"):
                start, variable = int(place.get("layout-offset-in-bits", 0)), place[0]
                kind = self.target(variable)
                members[variable.attrib["name"]] = Member(
                    self.spell(kind), start, start + self.bits(kind))
            self.structs[name] = Struct(self.bits(element), members)

    def target(self, element: Element) -> Element:
        return self.types[element.attrib["type-id"]]

    def bits(self, kind: Element) -> int:
        if "size-in-bits" in kind.attrib:
            return int(kind.attrib["size-in-bits"])
        return self.bits(self.target(kind[0] if kind.tag == "enum-decl" else kind))

    def signature(self, function: Element) -> str:
        def spell_all(tag: str) -> str:
            return ", ".join(self.spell(self.target(e)) for e in function.findall(tag))
        return f"{spell_all('return')} ({spell_all('parameter')})"

    def spell(self, kind: Element) -> str:
        """The type in words, seen through typedefs and const, which leave its layout alone."""
        if kind.tag == "function-type":
            return self.signature(kind)
        if kind.tag in ("typedef-decl", "qualified-type-def"):
            return self.spell(self.target(kind))
        if kind.tag == "pointer-type-def":
            return f"{self.spell(self.target(kind))} *"
        if kind.tag == "array-type-def":
            lengths = "".join(f"[{e.get('length')}]" for e in kind.findall("subrange"))
            return self.spell(self.target(kind)) + lengths
        return kind.attrib["name"]


def struct_breaks(name: str, old: Struct, new: Struct) -> Iterator[str]:
    if new.bits != old.bits:
        yield f"{name} had {old.bits // 8} bytes, and has {new.bits // 8}"
    reserved = [m for key, m in old.members.items() if key.startswith("reserved")]
    for key, member in old.members.items():
        if member not in reserved and new.members.get(key) != member:
            yield f"{name}.{key} was {member}, and is {new.members.get(key, 'gone')}"
    for key, member in new.members.items():
        # Padding will not do: a caller need not have zeroed it.
        fits = any(room.start <= member.start and member.end <= room.end for room in reserved)
        if key not in old.members and not fits:
            yield f"{name}.{key} is new, and lies outside what was reserved"


def breaks(old: Library, new: Library) -> Iterator[str]:
    for name, fact in old.facts.items():
        if new.facts.get(name) != fact:
            yield f"{name} was {fact}, and is {new.facts.get(name, 'gone')}"
    for name, struct in old.structs.items():
        if name in new.structs:
            yield from struct_breaks(name, struct, new.structs[name])
        else:
            yield f"{name} is gone"


def main() -> int:
    old, new = Library(sys.argv[1]), Library(sys.argv[2])
    if not old.structs:
        sys.exit(f"{sys.argv[1]} describes no public struct; was it built without -g?")
    found = list(breaks(old, new))
    for line in found:
        print(f"ABI break: {line}")
    print(f"Compared {len(old.structs)} structs and {len(old.facts)} other names.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
