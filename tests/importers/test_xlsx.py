import io
import zipfile

from tests.importers.reading import Reading

STYLES = """<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0 &quot;days&quot;"/></numFmts><cellXfs><xf/>
<xf numFmtId="22"/><xf numFmtId="164"/><xf numFmtId="9"/><xf numFmtId="20"/></cellXfs></styleSheet>"""


def words(*texts):
    return "".join(f'<c t="inlineStr"><is><t>{text}</t><rPh><t>guide</t></rPh></is></c>' for text in texts)


def read(tmp_path, *rows):
    parts = {
        "xl/workbook.xml": '<workbook><sheets><sheet name="Log" id="r1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": '<all><Relationship Id="r1" Target="/xl/log.xml"/></all>',
        "xl/log.xml": f"<worksheet><sheetData><row>{'</row><row>'.join(rows)}</row></sheetData></worksheet>",
        "xl/styles.xml": STYLES,
        "docProps/core.xml": "<core><creator>Mira</creator></core>",
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return Reading("xlsx", tmp_path / "log.xlsx", packed.getvalue())


def test_numbers_are_shown_as_their_style_means_them(tmp_path):
    cells = "".join(f'<c s="{style}"><v>{value}</v></c>' for style, value in enumerate((45365.5, 3, 0.07, 0.75), 1))
    assert read(tmp_path, words("Firings"), words("When", "Dried", "Loss", "At"), cells).said == [
        ("Mira", "Firings"),
        ("Mira", "When: 2024-03-14 12:00; Dried: 3; Loss: 7%; At: 18:00"),
    ]


def test_a_cell_after_a_gap_keeps_its_column(tmp_path):
    row = '<c r="A2" t="s"><v>99</v></c><c r="C2" t="b"><v>1</v></c>'
    assert read(tmp_path, words("A", "B", "Sold"), row).texts == ["Sold: TRUE"]


def test_messages_in_a_sheet_are_their_senders(tmp_path):
    assert read(tmp_path, words("From", "Message"), words("Tomas", "Hi")).entries[0].speaker == "Tomas"
