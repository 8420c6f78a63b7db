"""An Android phone, through its Java classes."""

from collections import deque
from pathlib import Path
from typing import Any

from jnius import JavaException, PythonJavaClass, autoclass, cast, java_method

from anywheel_phone.device import Device
from anywheel_phone.tilt import Vector

_TYPE_ACCELEROMETER = 1
_SENSOR_DELAY_GAME = 1


class _Listener(PythonJavaClass):
    __javainterfaces__ = ("android/hardware/SensorEventListener",)

    def __init__(self) -> None:
        super().__init__()
        self.newest: deque[Vector] = deque(maxlen=1)  # filled on Android's own thread

    @java_method("(Landroid/hardware/SensorEvent;)V")
    def onSensorChanged(self, event: Any) -> None:
        values = event.values
        self.newest.append((values[0], values[1], values[2]))

    @java_method("(Landroid/hardware/Sensor;I)V")
    def onAccuracyChanged(self, sensor: Any, accuracy: int) -> None:
        """The interface demands it."""


class AndroidDevice(Device):
    def __init__(self) -> None:
        activity = autoclass("org.kivy.android.PythonActivity").mActivity
        super().__init__(
            name=autoclass("android.os.Build").MODEL,
            language=autoclass("java.util.Locale").getDefault().getLanguage(),
            folder=Path(activity.getFilesDir().getAbsolutePath()),
        )
        self._display = activity.getWindowManager().getDefaultDisplay()
        self._sensors = cast("android.hardware.SensorManager", activity.getSystemService("sensor"))
        self._vibrator = cast("android.os.Vibrator", activity.getSystemService("vibrator"))
        self._listener = _Listener()

    def broadcast_addresses(self) -> list[str]:
        found = ["255.255.255.255"]
        try:
            adapters = autoclass("java.net.NetworkInterface").getNetworkInterfaces()
            while adapters is not None and adapters.hasMoreElements():
                for address in adapters.nextElement().getInterfaceAddresses().toArray():
                    if (broadcast := address.getBroadcast()) is not None:
                        found.append(broadcast.getHostAddress())
        except JavaException:  # an adapter went away meanwhile
            pass
        return found

    def sense(self, wanted: bool) -> bool:
        sensor = self._sensors.getDefaultSensor(_TYPE_ACCELEROMETER)
        if sensor is None:
            return False
        self._sensors.unregisterListener(self._listener, sensor)
        if wanted:
            self._sensors.registerListener(self._listener, sensor, _SENSOR_DELAY_GAME)
        return True

    def acceleration(self) -> Vector | None:
        return self._listener.newest.pop() if self._listener.newest else None

    def quarter_turns(self) -> int:
        return int(self._display.getRotation())

    def vibrate(self, seconds: float) -> None:
        self._vibrator.vibrate(round(seconds * 1000))
