import re
import tomllib

from docs.reference import pages
from tests.needs import ROOT
from wiring.settings import Settings, layers
from wiring.settings.reference import commented_file


def test_the_reference_pages_match_the_code():
    for path, text in pages():
        assert path.read_text() == text, "run: make reference"


def test_every_link_in_the_docs_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_every_example_of_settings_in_the_docs_is_valid():
    examples = [
        tomllib.loads(example)
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        for example in re.findall(r"```toml\n(.*?)```", page.read_text(), re.S)
    ]
    of_settings = [one for one in examples if one.keys() & Settings.model_fields.keys()]
    assert of_settings
    for example in of_settings:
        example.pop("version", None)
        layers.check(example)


def test_the_commented_file_holds_the_defaults_with_or_without_its_hashes(tmp_path):
    path = tmp_path / "settings.toml"
    for text in (
        commented_file(),
        re.sub(r"^# (\w+ = (?!\[0.0, 0.0\]))", r"\1", commented_file(), flags=re.M),
    ):
        path.write_text(text)
        assert layers.load(path).model_dump() == Settings().model_dump()
