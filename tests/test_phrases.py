"""The rules of every phrase file: the programs', the pages', the phone app's and the installer's."""

import ast
import json
import re
import string
import tomllib
from pathlib import Path

import pytest

from anywheel_phone.wording import Wording
from anywheel_plumbing.language import LANGUAGES, Phrases

ROOT = Path(__file__).parents[1]
PACKAGES = sorted(path.parent for path in ROOT.glob("[!.]*/anywheel*/__init__.py"))
FOLDERS = [path.parent for package in PACKAGES for path in sorted(package.rglob("en.toml"))]
ENGLISH_FILES = [path for folder in FOLDERS for path in sorted(folder.glob("*en.toml"))]
INSTALLER = ROOT / "scripts/install.json"


def short(path):
    return path.relative_to(ROOT).as_posix()


def placeholders(table, prefix=""):
    """By key. They are read from the file itself, since `Phrases` would fill a gap with English."""
    found = {}
    for key, value in table.items():
        if isinstance(value, dict):
            found |= placeholders(value, f"{prefix}{key}.")
        else:
            found[prefix + key] = {
                part[1:] for part in string.Formatter().parse(value) if part[1] is not None
            }
    return found


def read(path, language):
    if path == INSTALLER:
        return json.loads(path.read_text("utf-8"))[language]
    return tomllib.loads(path.with_name(path.name.replace("en.toml", f"{language}.toml")).read_text("utf-8"))


@pytest.mark.parametrize("path", [*ENGLISH_FILES, INSTALLER], ids=short)
def test_every_language_has_the_same_keys_and_placeholders(path):
    for language in LANGUAGES:
        assert placeholders(read(path, language)) == placeholders(read(path, "en")) != {}


@pytest.mark.parametrize("folder", FOLDERS, ids=short)
def test_no_key_is_in_two_files_of_a_folder(folder):
    keys = [key for path in folder.glob("*en.toml") for key in placeholders(read(path, "en"))]
    assert sorted(keys) == sorted(Phrases(folder, "en").texts)


@pytest.mark.parametrize("folder", [each for each in FOLDERS if "static" in each.parts], ids=short)
def test_the_pages_use_only_plain_placeholders(folder):
    """Their script knows neither {value:g} nor {value!r}."""
    for text in Phrases(folder, "en").texts.values():
        assert not set("{}") & set(re.sub(r"\{\w+\}", "", text))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_phone_app_reads_its_files_as_the_rest_would(language):
    assert Wording(language).phrases == Phrases(ROOT / "phone_app/anywheel_phone/phrases", language).texts


def test_every_phrase_that_the_code_names_exists_and_is_given_its_values():
    checked, faults = 0, []
    for package in PACKAGES:
        texts = (
            placeholders(Phrases(package / "phrases", "en").texts) if package / "phrases" in FOLDERS else {}
        )
        for path in package.rglob("*.py"):
            source = path.read_text("utf-8")
            if not re.search(rf"^from {package.name}\.phrases import .*\bsay\b(?! as)", source, re.MULTILINE):
                continue
            for call in ast.walk(ast.parse(source)):
                match call:
                    case ast.Call(ast.Name("say"), [ast.Constant(key)], keywords):
                        checked += 1
                        given = {keyword.arg for keyword in keywords}  # None stands for **values
                        if key not in texts or not (
                            None in given or {each[0] for each in texts[key]} <= given
                        ):
                            faults.append(f"{short(path)}:{call.lineno}: {key}")
    assert checked > 100 and not faults
