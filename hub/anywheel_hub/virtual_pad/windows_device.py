"""Opens a Windows driver by the GUID of its interface, and sends it requests."""

import ctypes
import sys
import uuid
from ctypes import wintypes

assert sys.platform == "win32"

_PRESENT_INTERFACES = 0x12  # DIGCF_PRESENT and DIGCF_DEVICEINTERFACE
_READ_AND_WRITE, _SHARED, _OPEN_EXISTING = 0xC0000000, 3, 3
_INVALID_HANDLE = wintypes.HANDLE(-1).value


class _Interface(ctypes.Structure):
    """SP_DEVICE_INTERFACE_DATA."""

    _fields_ = (("size", wintypes.DWORD), ("about", wintypes.DWORD * 5), ("reserved", ctypes.c_void_p))


class _Detail(ctypes.Structure):
    """SP_DEVICE_INTERFACE_DETAIL_DATA_W, whose `size` is 8 on a 64-bit Windows whatever its path's length."""

    _fields_ = (("size", wintypes.DWORD), ("path", wintypes.WCHAR * 1024))


class WindowsDevice:
    def __init__(self, interface: str) -> None:
        """Raises OSError where no such driver runs."""
        path = _device_path(uuid.UUID(interface).bytes_le)
        self._kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        self._kernel.CreateFileW.restype = wintypes.HANDLE
        access = wintypes.DWORD(_READ_AND_WRITE)
        handle = self._kernel.CreateFileW(path, access, _SHARED, None, _OPEN_EXISTING, 0, None)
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


def _device_path(guid: bytes) -> str:
    setup = ctypes.WinDLL("setupapi", use_last_error=True)
    setup.SetupDiGetClassDevsW.restype = wintypes.HANDLE
    devices = wintypes.HANDLE(setup.SetupDiGetClassDevsW(guid, None, None, _PRESENT_INTERFACES))
    first, detail = ctypes.byref(_Interface(ctypes.sizeof(_Interface))), _Detail(8)
    try:
        if setup.SetupDiEnumDeviceInterfaces(devices, None, guid, 0, first) and (
            setup.SetupDiGetDeviceInterfaceDetailW(
                devices, first, ctypes.byref(detail), ctypes.sizeof(detail), None, None
            )
        ):
            return str(detail.path)
        raise ctypes.WinError(ctypes.get_last_error())
    finally:
        setup.SetupDiDestroyDeviceInfoList(devices)
