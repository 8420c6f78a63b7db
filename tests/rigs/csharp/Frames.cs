// Takes a frame for each line of input, and answers with what it read, as JSON.
// Its culture writes 0,5 for a half, and reads 0.5 as five.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using Anywheel;

static class Frames
{
    static string Json(FormattableString text) => FormattableString.Invariant(text);

    static string Flag(bool value) => value ? "true" : "false";

    static string Text(string text) => "\"" + string.Concat(text.Select(letter => $"\\u{(int)letter:x4}")) + "\"";

    static string Map(IReadOnlyDictionary<string, double> map) =>
        map == null ? "null" : "{" + string.Join(",", map.Select(each => Json($"{Text(each.Key)}:{each.Value:R}"))) + "}";

    static void Call(Arrow arrow, string message) =>
        typeof(Arrow).GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(arrow, null);

    static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.DefaultThreadCurrentCulture = new CultureInfo("de-DE");
        var reader = new AnywheelReader(arguments[0], vehicles: true);
        var arrow = new Arrow { hub = arguments[0] };
        Call(arrow, "OnEnable");
        for (string line; (line = Console.ReadLine()) != null;)
        {
            if (line == "dispose")
            {
                reader.Dispose();
                Call(arrow, "OnDisable");
            }
            Call(arrow, "Update");
            Reading reading = reader.Read();
            Seat seat = reading.Seat(int.Parse(arguments[1]));
            Console.WriteLine("{" + string.Join(",",
                $"\"connected\":{Flag(reading.Connected)},\"live\":{Flag(seat.Live)},\"problem\":{Text(reader.Problem)}",
                $"\"name\":{Text(seat.Name)},\"kind\":{Text(seat.Kind)},\"held\":{Flag(seat.Held("handbrake"))}",
                Json($"\"controls\":[{seat.Steer},{seat.Throttle},{seat.Brake}],\"tilt\":[{seat.TiltRight},{seat.TiltForward}]"),
                Json($"\"presses\":{seat.Presses("action")},\"dist\":{seat.Channel("dist", -1)}"),
                $"\"channels\":{Map(seat.Channels)},\"vehicle\":{Map(seat.Vehicle)}",
                Json($"\"turned\":{arrow.transform.turned},\"moved\":{arrow.transform.position.z}")) + "}");
        }
    }
}
