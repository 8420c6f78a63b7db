"""A mistake is explained in the user's language, whichever package finds it."""

import pytest

from tests.rigs.simulator import run_anywheel

SPANISH = {"ANYWHEEL_LANG": "es", "PYTHONUTF8": "1"}
FILES = {
    "comma.toml": "[phone]\ndead_zone = 0,1\n",
    "large.toml": "[phone]\ndead_zone = 7\n",
    "study.toml": 'name = "Prueba"\n',
}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("hub --code 12", "debe tener de 4 a 12 cifras"),
        ("hub --settings comma.toml", "la línea 2 no es TOML válido: `dead_zone = 0,1`. Escribe los números"),
        ("hub --settings large.toml", "phone.dead_zone es 7, pero debe ser un número de 0 a"),
        ("ball --size 3x3", "--size espera un ancho y un alto"),
        ("study run study.toml --watch", "--watch es para un ensayo"),
        ("study run study.toml --participant Ana", "Un participante es un código"),
    ],
)
def test_a_mistake_is_explained_in_spanish(tmp_path, arguments, words):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    done = run_anywheel(tmp_path, *arguments.split(), env=SPANISH)
    assert done.returncode == 2 and words in done.stderr
