// Add this to any object in a Unity scene, and any controller drives it. It needs AnywheelReader.cs.

using Anywheel;
using UnityEngine;

public class Arrow : MonoBehaviour
{
    public string hub = "127.0.0.1:8890";
    AnywheelReader reader;

    void OnEnable() => reader = new AnywheelReader(hub);

    void OnDisable() => reader?.Dispose();

    void Update()
    {
        Seat seat = reader.Read().Seat(0);  // never blocks; all zeros when the controller or the hub is silent
        transform.Rotate(0, seat.Steer * 120 * Time.deltaTime, 0);
        transform.Translate(0, 0, (seat.Throttle - seat.Brake) * 5 * Time.deltaTime);
        if (seat.Presses("action") > 0) transform.position = Vector3.zero;
    }
}
