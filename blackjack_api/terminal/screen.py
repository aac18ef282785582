"""The terminal's input and output: text scrolls above a prompt, which stays in place while the player types."""

import codecs
import getpass
import os
import select
import signal
import sys
import termios
import textwrap
import tty
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.segment import Segments
from rich.text import Text

from blackjack_api.terminal.names import is_safe, sanitize, with_isolates_closed
from blackjack_api.terminal.widths import aligned, extra_width

_STDIN = 0
_ERASE_LINE = "\r\x1b[2K"
_EDITS: dict[str, Callable[[Buffer], object]] = {
    Keys.Backspace: Buffer.delete_before_cursor,
    Keys.Delete: Buffer.delete,
    Keys.Left: Buffer.cursor_left,
    Keys.Right: Buffer.cursor_right,
    Keys.ControlU: Buffer.reset,
    Keys.ControlW: Buffer.reset,
}
_MAX_ANSWER_LENGTH = 200
_LINES_UNDER_A_PICTURE = 4  # for the prompt and a few events


def text(words: str, style: str = "") -> Text:
    """Wrap untrusted text, so that neither markup nor escape codes in it take effect."""
    return Text(sanitize(words), style)


def _enter_cbreak_mode(*_: object) -> None:
    with suppress(termios.error):  # a window that closes sends SIGCONT too
        tty.setcbreak(_STDIN, termios.TCSANOW)


class Screen:
    def __init__(self) -> None:
        self.is_live = os.isatty(_STDIN) and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        self._console = Console(force_terminal=self.is_live, markup=False, emoji=False, highlight=False)
        self.draws_cards = self.is_live and self._console.encoding.startswith("utf")
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
        self._line, self._keys = Buffer(), Vt100Parser(self._edit)
        self._previous_key = self._visible_prompt = ""
        self._input_ended = False

    @contextmanager
    def keys_as_typed(self) -> Iterator[None]:
        """Read keys one by one. The terminal's own line editing would lose a half-typed answer at each redraw."""
        if not self.is_live:
            yield
            return
        before = termios.tcgetattr(_STDIN)
        _enter_cbreak_mode()
        signal.signal(signal.SIGCONT, _enter_cbreak_mode)  # back from Ctrl-Z
        try:
            yield
        finally:
            with suppress(OSError, termios.error):  # the window may be gone
                termios.tcsetattr(_STDIN, termios.TCSANOW, before)
                self._clear_prompt()

    def show(self, picture: RenderableType) -> None:
        self._clear_prompt()
        self._console.print(picture, soft_wrap=not self.is_live)

    def show_fitting(self, pictures: Iterable[RenderableType]) -> None:
        """Show the first picture that fits the window, or else the last."""
        for picture in pictures:
            lines = self._console.render_lines(picture, pad=False)
            if len(lines) + _LINES_UNDER_A_PICTURE <= self._console.height:
                break
        self._clear_prompt()
        self._console.print(Segments(segment for line in lines for segment in aligned(line)), crop=False)

    def show_link(self, link: str) -> None:
        """Print a link without line breaks, so that it can be copied from a window of any width."""
        self._clear_prompt()
        self._console.print(text(link, "bold cyan"), soft_wrap=True)

    def say(self, words: str, style: str = "") -> None:
        self.show(text(words, style))

    def say_indented(self, words: str) -> None:
        """Print an item under a heading, with a hanging indent."""
        lines = textwrap.wrap(words, max(self._console.width - 1, 20), subsequent_indent="    ", initial_indent="  ")
        for line in lines if self.is_live else [f"  {words}"]:
            self.say(line)

    def ask(self, question: str, *, secret: bool = False) -> str:
        if secret and not self.is_live and os.isatty(_STDIN):
            return getpass.getpass(f"{sanitize(question)} > ")
        while (answer := self.poll(text(question, "bold"), 1, secret=secret)) is None:
            pass
        return answer

    def poll(self, prompt: Text, timeout: float, *, clock: str = "", secret: bool = False) -> str | None:
        """Show the prompt, and return the answer if it is complete in time. Raises EOFError when input has ended."""
        self.show_prompt(prompt, clock=clock, secret=secret)
        while select.select([_STDIN], [], [], timeout)[0]:
            timeout = 0
            if self._take_key():
                self._finish_prompt(prompt, secret)
                answer = self._line.text
                self._line.reset()
                return answer
        return None

    def show_prompt(self, prompt: Text, *, clock: str = "", secret: bool = False) -> None:
        if not self.is_live:
            line = f"{prompt.plain} > "
        else:
            # It must fit on one line, or it could not be erased.
            width = self._console.width - 1 - extra_width(prompt.plain + self._line.text)
            typed = "" if secret else self._line.text[-max(width, 1) // 4 :]
            ending = Text.assemble((f" ({clock})" if clock else "", "bold red"), " > ", text(typed))
            start = prompt.copy()
            start.truncate(max(width - ending.cell_len, 1), overflow="ellipsis")
            start.plain = with_isolates_closed(start.plain)
            with self._console.capture() as capture:
                self._console.print(Text.assemble(start, ending), end="", soft_wrap=True)
            line = capture.get() + "\b" * min(cell_len(typed), cell_len(self._line.document.text_after_cursor))
        if line != self._visible_prompt:
            self._clear_prompt()
            self._visible_prompt = line
            print(line, end="", flush=True)

    def _finish_prompt(self, prompt: Text, secret: bool) -> None:
        answer = text("" if secret else self._line.text)
        if self.is_live:
            self.show(Text.assemble(prompt, " > ", answer))
        elif not os.isatty(_STDIN):
            print(answer.plain, flush=True)
        self._visible_prompt = ""

    def _clear_prompt(self) -> None:
        if self._visible_prompt:
            self._visible_prompt = ""
            print(_ERASE_LINE if self.is_live else "\n", end="", flush=True)

    def _take_key(self) -> bool:
        """Read one byte, so that later answers stay unread. Returns whether this answer is complete."""
        if self._input_ended or not (byte := os.read(_STDIN, 1)):
            if self._input_ended or not self._line.text or self.is_live:
                raise EOFError
            self._input_ended = True  # after a last line that has no line end
            return True
        key = self._decoder.decode(byte)
        previous, self._previous_key = self._previous_key, key
        if key in ("\r", "\n"):
            self._keys.flush()
            return previous + key != "\r\n"
        if key == "\x04" and not self._line.text:  # Ctrl-D
            raise EOFError
        self._keys.feed(key.replace("\t", " "))
        return False

    def _edit(self, press: KeyPress) -> None:
        if edit := _EDITS.get(press.key):
            edit(self._line)
        elif not isinstance(press.key, Keys) and len(self._line.text) < _MAX_ANSWER_LENGTH:
            self._line.insert_text("".join(filter(is_safe, press.data)))
