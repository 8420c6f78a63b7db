"""Opens a Windows driver by the GUID of its interface, and sends it requests."""

import ctypes
import sys
import uuid
from ctypes import wintypes

assert sys.platform == "win32"

_READ_AND_WRITE, _SHARED, _OPEN_EXISTING = 0xC0000000, 3, 3
_INVALID_HANDLE = wintypes.HANDLE(-1).value


class WindowsDevice:
    def __init__(self, interface: str) -> None:
        """Raises OSError where no such driver runs."""
        paths = ctypes.create_unicode_buffer(4096)
        guid = uuid.UUID(interface).bytes_le
        ctypes.WinDLL("cfgmgr32").CM_Get_Device_Interface_ListW(guid, None, paths, len(paths), 0)
        if not paths.value:
            raise FileNotFoundError(interface)
        self._kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        self._kernel.CreateFileW.restype = wintypes.HANDLE
        access = wintypes.DWORD(_READ_AND_WRITE)
        handle = self._kernel.CreateFileW(paths.value, access, _SHARED, None, _OPEN_EXISTING, 0, None)
        if handle == _INVALID_HANDLE:
            raise ctypes.WinError(ctypes.get_last_error())
        self._handle = wintypes.HANDLE(handle)

    def request(self, code: int, data: bytes) -> int:
        """Windows' error number, or 0."""
        returned = ctypes.byref(wintypes.DWORD())
        done = self._kernel.DeviceIoControl(self._handle, code, data, len(data), None, 0, returned, None)
        return 0 if done else ctypes.get_last_error()

    def close(self) -> None:
        self._kernel.CloseHandle(self._handle)
