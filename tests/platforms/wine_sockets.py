"""Wine 8 lacks one control code of Windows' sockets, which trio asks for as it starts."""

import sys


class _WhenTrioLoads:
    def find_spec(self, name, path, target=None):
        if name == "trio._channel":  # which comes just after its core
            windows = sys.modules.get("trio._core._io_windows")
            if hasattr(windows, "_get_underlying_socket"):
                ask = windows._get_underlying_socket
                windows._get_underlying_socket = lambda socket, which=None: ask(socket)


sys.meta_path.insert(0, _WhenTrioLoads())
