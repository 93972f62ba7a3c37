"""The text of an XLSX or XLS workbook: a heading for each sheet, and a block for each row."""

from collections.abc import Iterator
from io import BytesIO

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from webgather.documents.attachments.hidden_cells import Hidden
from webgather.documents.lines import one_line
from webgather.records.document import Block


def blocks(body: bytes, hidden_by_sheet: Iterator[Hidden]) -> Iterator[Block]:
    workbook = CalamineWorkbook.from_filelike(BytesIO(body))
    for about in workbook.sheets_metadata:
        hidden = next(hidden_by_sheet, Hidden())
        # What is hidden is what its publisher did not mean to show.
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        if not sheet.start:
            continue
        if (name := one_line(about.name)) and not name.lower().startswith(("sheet", "工作表")):
            yield Block(name, "caption")
        if hidden.rows or hidden.columns:
            hidden.spare(sheet.merged_cell_ranges or [])
        for number, row in enumerate(sheet.iter_rows()):
            cells = [
                _shown(cell)
                for column, cell in enumerate(row, sheet.start[1])
                if cell != "" and hidden.shows(number, column)
            ]
            if text := one_line(" ".join(cells)):
                yield Block(text, "td")


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    return str(cell)
