"""Pages that are the same for many, each kept until the board that it shows is replaced."""

from collections.abc import Callable, Hashable

_MOST = 1000


class KeptPages:
    """Any thread may use it. It holds no board, only when each was made."""

    def __init__(self) -> None:
        self._pages = dict[Hashable, tuple[int, bytes]]()

    def get(self, key: Hashable, board_made: int, render: Callable[[], bytes]) -> bytes:
        made, html = self._pages.get(key, (None, b""))
        if made != board_made:
            if len(self._pages) >= _MOST:
                self._pages.clear()
            html = render()
            self._pages[key] = (board_made, html)
        return html
