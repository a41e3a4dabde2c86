"""The light and dark looks. Widgets that paint themselves take their colours from `colours()`."""

from dataclasses import asdict, dataclass
from importlib import resources
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    hover: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    tint: str
    caution: str
    caution_tint: str
    warning: str
    warning_tint: str


LIGHT = Colours(
    window="#f3f5f6",
    card="#ffffff",
    hover="#e6eaec",
    line="#d0d7db",
    text="#1a2226",
    muted="#59666d",
    accent="#0b7a6b",
    on_accent="#ffffff",
    tint="#d9efeb",
    caution="#7d5700",
    caution_tint="#fbeec6",
    warning="#b03a1e",
    warning_tint="#fbe4dd",
)
DARK = Colours(
    window="#15191c",
    card="#20262a",
    hover="#2c3439",
    line="#3b454b",
    text="#e9eef0",
    muted="#9daab1",
    accent="#43cdb8",
    on_accent="#06221e",
    tint="#1b3d39",
    caution="#f0c75e",
    caution_tint="#3f3415",
    warning="#ff9b80",
    warning_tint="#47231b",
)
ASSETS = Path(str(resources.files("stableface.assets")))
STAGE = "#0c0f11"  # behind video, in both themes

STYLE = """
QLabel[role=title] {{ font-size: 19pt; font-weight: 600; }}
QLabel[role=heading] {{ font-size: 12pt; font-weight: 600; }}
QLabel[role=prompt] {{
    background: rgba(12, 15, 17, 215); color: white; border-radius: 12px; padding: 9px 12px;
    font-size: 16pt; font-weight: 600;
}}
QLabel[role=strong] {{ font-weight: 600; }}
QLabel[role=muted] {{ color: {muted}; }}
QLabel[role=warning] {{ color: {warning}; font-weight: 600; }}
QPushButton {{
    background: {card}; border: 1px solid {line}; border-radius: 7px; padding: 7px 14px;
}}
QPushButton:hover {{ background: {hover}; }}
QPushButton:checked {{ background: {tint}; }}
QPushButton[role=primary] {{
    background: {accent}; border-color: {accent}; color: {on_accent}; font-weight: 600;
}}
QPushButton[role=danger] {{ color: {warning}; }}
QPushButton::menu-indicator {{ subcontrol-position: right center; left: -8px; }}
QPushButton[role=page] {{ background: none; border-color: transparent; padding: 7px 11px; }}
QPushButton[role=page]:hover {{ background: {hover}; }}
QPushButton[role=page]:checked {{ background: {tint}; color: {accent}; }}
QPushButton[role=quiet] {{ background: none; border-color: transparent; }}
QPushButton[role=quiet]:hover {{ background: {hover}; }}
QPushButton[role=link], QPushButton[role=alert] {{
    background: none; border-color: transparent; border-radius: 4px; padding: 2px 0;
    color: {accent}; text-align: left;
}}
QPushButton[role=alert] {{ color: {warning}; font-weight: 600; }}
QPushButton[role=link]:hover, QPushButton[role=alert]:hover {{ text-decoration: underline; }}
QFrame[role=notice] QPushButton, QFrame[role=error] QPushButton {{ padding: 3px 12px; }}
QFrame[role=caption] QPushButton {{ padding: 2px 24px 2px 8px; }}
QFrame[role=caption] QPushButton::menu-indicator {{ left: -4px; }}
QPushButton:focus {{ border-color: {text}; }}
QPushButton:disabled {{ background: {hover}; border-color: {hover}; color: {muted}; }}
QPushButton[role=quiet]:disabled, QPushButton[role=link]:disabled {{
    background: none; border-color: transparent;
}}
QMenu {{ background: {card}; border: 1px solid {line}; padding: 4px; }}
QMenu::item {{ padding: 6px 22px 6px 10px; border-radius: 5px; }}
QMenu::item:selected {{ background: {tint}; color: {text}; }}
QMenu::item:disabled {{ color: {muted}; }}
QMenu::indicator {{ width: 14px; height: 14px; left: 6px; }}
QMenu::indicator:checked {{ image: url("{assets}/tick.svg"); }}
QMenu::separator {{ background: {line}; height: 1px; margin: 4px 6px; }}
QToolTip {{ background: {card}; color: {text}; border: 1px solid {line}; padding: 4px; }}
QLineEdit, QComboBox, QSpinBox {{
    background: {card}; border: 1px solid {line}; border-radius: 7px; padding: 7px;
}}
QLineEdit:focus, QComboBox:focus, QSpinBox:focus {{ border-color: {accent}; }}
QLineEdit:disabled, QComboBox:disabled, QSpinBox:disabled {{ background: {hover}; }}
QSpinBox::up-button, QSpinBox::down-button {{ width: 0; border: none; }}
QCalendarWidget #qt_calendar_navigationbar {{ background: {tint}; }}
QCalendarWidget QToolButton {{ color: {text}; background: none; border: none; padding: 5px; }}
QCalendarWidget QToolButton::menu-indicator {{ image: none; }}
QComboBox::drop-down {{ border: none; width: 26px; }}
QComboBox::down-arrow, QPushButton::menu-indicator {{
    image: url("{assets}/chevron.svg"); width: 14px; height: 14px;
}}
QComboBox {{ combobox-popup: 0; }}
QComboBox QAbstractItemView {{
    background: {card}; border: 1px solid {line}; outline: none;
    selection-background-color: {accent}; selection-color: {on_accent};
}}
QCheckBox:focus, QRadioButton:focus {{ color: {accent}; }}
QCheckBox::indicator, QTableView::indicator, QRadioButton::indicator {{
    background: {card}; border: 1px solid {muted}; border-radius: 3px; width: 14px; height: 14px;
}}
QCheckBox::indicator:checked, QTableView::indicator:checked {{
    image: url("{assets}/tick.svg"); border: none; width: 16px; height: 16px;
}}
QCheckBox::indicator:indeterminate {{ border: 5px solid {muted}; width: 6px; height: 6px; }}
QRadioButton::indicator {{ border-radius: 8px; }}
QRadioButton::indicator:checked {{ border: 5px solid {accent}; width: 6px; height: 6px; }}
QListWidget {{ outline: none; }}
QListWidget[role=choices] {{ background: transparent; border: none; }}
QListWidget[role=choices]::item {{ padding: 7px; border-radius: 7px; }}
QListWidget[role=choices][dense=true]::item {{ padding: 3px; }}
QListWidget[role=choices]::item:selected {{ background: {tint}; color: {text}; }}
QListWidget[role=choices]::item:focus {{ border: 1px solid {accent}; }}
QScrollBar:vertical {{ background: {window}; width: 10px; }}
QScrollBar:horizontal {{ background: {window}; height: 10px; }}
QScrollBar::handle {{ background: {line}; border-radius: 5px; }}
QScrollBar::handle:vertical {{ min-height: 32px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QFrame[role=card] {{ background: {card}; border: 1px solid {line}; border-radius: 10px; }}
QFrame[role=bar] {{ background: {card}; border-bottom: 1px solid {line}; }}
QFrame[role=footer] {{ border-top: 1px solid {line}; }}
QFrame[role=notice] {{ background: {tint}; border-top: 1px solid {accent}; }}
QFrame[role=error] {{ background: {warning_tint}; border-top: 1px solid {warning}; }}
QFrame[role=tile] {{ background: {card}; border: 1px solid {line}; }}
QFrame[role=tile][chosen=true] {{ border-color: {accent}; }}
QListView[role=bare], QScrollArea {{ background: transparent; border: none; }}
QScrollArea > #qt_scrollarea_viewport, QFrame[role=scrolled] {{ background: transparent; }}
QTableView {{
    border: 1px solid {line}; gridline-color: {hover}; outline: none;
    selection-background-color: {tint}; selection-color: {text};
}}
QHeaderView {{ background: {card}; }}
QHeaderView::section {{
    background: {card}; color: {muted}; border: none; border-bottom: 1px solid {line};
    padding: 7px 3px;
}}
QHeaderView::section:vertical {{
    color: {text}; border-bottom-color: {hover}; border-right: 1px solid {line}; padding: 0 3px;
}}
QTableCornerButton::section {{ background: {card}; border: none; }}
QProgressBar {{ background: {line}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
"""


def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def app_icon() -> QIcon:
    return QIcon(str(ASSETS / "icon.svg"))


def icon(name: str) -> QIcon:
    return QIcon(str(ASSETS / f"icon-{name}.svg"))


def restyle(widget: QWidget, **properties: object) -> None:
    """Qt reads the properties that the style sheet selects by only when it is told to."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    widget.style().polish(widget)
    widget.update()


def follow_system_theme(application: QApplication) -> None:
    hints = application.styleHints()
    application.setStyle("Fusion")
    hints.colorSchemeChanged.connect(lambda scheme: apply_theme(application, scheme))
    apply_theme(application, hints.colorScheme())


def apply_theme(application: QApplication, scheme: Qt.ColorScheme) -> None:
    chosen = DARK if scheme == Qt.ColorScheme.Dark else LIGHT
    palette = QPalette(QColor(chosen.card), QColor(chosen.window))
    role = QPalette.ColorRole
    for colour, roles in (
        (chosen.card, [role.Base, role.ToolTipBase]),
        (chosen.window, [role.AlternateBase]),
        (chosen.text, [role.Text, role.WindowText, role.ButtonText, role.ToolTipText]),
        (chosen.muted, [role.PlaceholderText]),
        (chosen.accent, [role.Highlight, role.Accent, role.Link]),
        (chosen.on_accent, [role.HighlightedText]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.muted))
    application.setPalette(palette)
    application.setStyleSheet(STYLE.format(**asdict(chosen), assets=ASSETS.as_posix()))
