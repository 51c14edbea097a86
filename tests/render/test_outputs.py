import json

from dumps import inflated

from pullbook.render.outputs import data_script


def test_long_data_comes_back_from_a_script_that_holds_no_markup():
    data = [f'</script> "é\\ {number}\r\n' for number in range(500)]
    script = data_script(None, "_data/a.js", data, b"")
    assert script.isascii() and b"<" not in script
    assert json.loads(inflated(script.split(b'"')[3])) == data
