// Reads an Anywheel hub from C#. Copy this file into a Unity project's Assets folder; it needs no package.
// It uses only C# 7 and .NET Standard 2.0, and nothing of Unity's. Arrow.cs shows it in a MonoBehaviour.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Net.WebSockets;
using System.Runtime.Serialization.Json;
using System.Threading;
using System.Threading.Tasks;
using System.Xml;
using System.Xml.Linq;

namespace Anywheel
{
    /// <summary>One driver's controls. They are all at rest when the controller or the hub is silent.</summary>
    public sealed class Seat
    {
        /// <summary>A controller holds the seat, and is being heard.</summary>
        public bool Live { get; internal set; }
        /// <summary>The controller's own label. Anybody can choose it, so show it with rich text off.</summary>
        public string Name { get; internal set; } = "";
        /// <summary>Such as "phone", "microbit" or "gamepad".</summary>
        public string Kind { get; internal set; } = "";
        /// <summary>From -1 (left) to 1 (right).</summary>
        public float Steer { get; internal set; }
        /// <summary>From 0 to 1.</summary>
        public float Throttle { get; internal set; }
        /// <summary>From 0 to 1.</summary>
        public float Brake { get; internal set; }
        /// <summary>In g, and 0 for a controller that has no tilt.</summary>
        public float TiltRight { get; internal set; }
        public float TiltForward { get; internal set; }
        /// <summary>The device's own named values, as it sent them.</summary>
        public IReadOnlyDictionary<string, double> Channels { get; internal set; } = new Dictionary<string, double>();
        /// <summary>The numbers of the seat's vehicle by their names, such as "speed_mps", or null if there is none.</summary>
        public IReadOnlyDictionary<string, double> Vehicle { get; internal set; }

        internal string[] Down = new string[0];
        internal Dictionary<string, long> Pressed = new Dictionary<string, long>();

        /// <summary>Whether a button, such as "action", is down now.</summary>
        public bool Held(string button) => Array.IndexOf(Down, button) >= 0;

        /// <summary>How often a button was pressed between the last Read and this one.</summary>
        public int Presses(string button) => Pressed.TryGetValue(button, out long count) ? (int)count : 0;

        public float Channel(string name, float absent = 0) =>
            Channels.TryGetValue(name, out double value) ? (float)value : absent;

        internal Seat Copy() => (Seat)MemberwiseClone();
    }

    /// <summary>The seats at one moment.</summary>
    public sealed class Reading
    {
        public bool Connected { get; internal set; }
        public IReadOnlyList<Seat> Seats { get; internal set; }

        /// <summary>That seat, or an empty one if the hub has no such seat.</summary>
        public Seat Seat(int number) => number >= 0 && number < Seats.Count ? Seats[number] : new Seat();
    }

    /// <summary>Follows a hub on other threads until it is disposed. The hub may start later, and may restart.</summary>
    public sealed class AnywheelReader : IDisposable
    {
        const int SilentAfterMs = 250;
        const int GiveUpAfterMs = 3000;
        const int RetryAfterMs = 500;
        const int LargestMessage = 1 << 20;

        readonly Uri address;
        readonly CancellationTokenSource disposed = new CancellationTokenSource();
        readonly Stopwatch sinceHeard = new Stopwatch();
        readonly object gate = new object();
        // The hub sends each button's running total, so no press is lost with a snapshot that is skipped.
        readonly List<Dictionary<string, long>> reported = new List<Dictionary<string, long>>();
        Seat[] newest = new Seat[0];
        string hubRun;
        volatile string problem = "";

        /// <param name="hub">HOST:PORT, as the hub prints it.</param>
        /// <param name="vehicles">Also fill each seat's Vehicle, while a scene reports one.</param>
        public AnywheelReader(string hub = "127.0.0.1:8890", bool vehicles = false)
        {
            string text = "ws://" + hub?.Trim() + "/stream" + (vehicles ? "?vehicles" : "");
            if (!Uri.TryCreate(text, UriKind.Absolute, out address) || address.AbsolutePath != "/stream" || address.IsDefaultPort)
                throw new ArgumentException($"Give the hub as HOST:PORT, such as 127.0.0.1:8890, and not as '{hub}'.");
            Task.Run(Follow);
        }

        /// <summary>Why the last connection failed, or "" while there is one.</summary>
        public string Problem => problem;

        /// <summary>The newest state. It never waits for the hub. Call it once a frame, since it hands out each press once.</summary>
        public Reading Read()
        {
            lock (gate)
            {
                bool connected = sinceHeard.IsRunning && sinceHeard.ElapsedMilliseconds < SilentAfterMs && !disposed.IsCancellationRequested;
                var seats = new Seat[newest.Length];
                for (int number = 0; number < seats.Length; number++)
                {
                    Seat sent = newest[number];
                    seats[number] = connected ? sent.Copy() : new Seat { Name = sent.Name, Kind = sent.Kind };
                    seats[number].Pressed = NewPresses(sent.Pressed, reported[number]);
                    reported[number] = sent.Pressed;
                }
                return new Reading { Connected = connected, Seats = seats };
            }
        }

        public void Dispose() => disposed.Cancel();

        static Dictionary<string, long> NewPresses(Dictionary<string, long> totals, Dictionary<string, long> reported)
        {
            var presses = new Dictionary<string, long>();
            foreach (var total in totals)
            {
                reported.TryGetValue(total.Key, out long before);
                if (total.Value > before) presses[total.Key] = total.Value - before;
            }
            return presses;
        }

        async Task Follow()
        {
            while (!disposed.IsCancellationRequested)
            {
                try
                {
                    await Listen().ConfigureAwait(false);
                }
                catch (Exception error)  // each runtime has its own for a lost connection, and the cure is the same
                {
                    problem = $"No hub is heard at {address.Authority} ({error.GetBaseException().Message}). Run `anywheel hub`.";
                }
                await Task.Delay(RetryAfterMs).ConfigureAwait(false);
            }
        }

        async Task Listen()
        {
            using (var socket = new ClientWebSocket())
            using (var patience = CancellationTokenSource.CreateLinkedTokenSource(disposed.Token))
            using (patience.Token.Register(socket.Abort))
            using (var message = new MemoryStream())
            {
                socket.Options.Proxy = null;
                patience.CancelAfter(GiveUpAfterMs);
                await socket.ConnectAsync(address, patience.Token).ConfigureAwait(false);
                var buffer = new ArraySegment<byte>(new byte[16384]);
                while (true)
                {
                    var part = await socket.ReceiveAsync(buffer, patience.Token).ConfigureAwait(false);
                    if (part.MessageType == WebSocketMessageType.Close) throw new IOException("It closed the stream");
                    message.Write(buffer.Array, 0, part.Count);
                    if (message.Length > LargestMessage) throw new IOException("What answers is no hub");
                    if (!part.EndOfMessage) continue;
                    // This reader presents JSON as XML, whose numbers are read the same in every culture.
                    using (var json = JsonReaderWriterFactory.CreateJsonReader(message.GetBuffer(), 0, (int)message.Length, XmlDictionaryReaderQuotas.Max))
                        Take(XElement.Load(json));
                    message.SetLength(0);
                    patience.CancelAfter(GiveUpAfterMs);
                    problem = "";
                }
            }
        }

        void Take(XElement snapshot)
        {
            Seat[] seats = snapshot.Element("seats").Elements().Select(ReadSeat).ToArray();
            foreach (XElement vehicle in snapshot.Elements("vehicles").Elements())
            {
                int number = (int)vehicle.Element("seat");
                if (number < seats.Length) seats[number].Vehicle = Numbers(vehicle);
            }
            string run = (string)snapshot.Element("hub");
            lock (gate)
            {
                if (run != hubRun) reported.Clear();
                // What was pressed before a seat is first seen is not news.
                while (reported.Count < seats.Length) reported.Add(seats[reported.Count].Pressed);
                hubRun = run;
                newest = seats;
                sinceHeard.Restart();
            }
        }

        static Seat ReadSeat(XElement seat)
        {
            float[] tilt = seat.Elements("tilt").Elements().Select(axis => (float)axis).ToArray();
            return new Seat
            {
                Live = (string)seat.Element("status") == "live",
                Name = (string)seat.Element("name"),
                Kind = (string)seat.Element("kind"),
                Steer = (float)seat.Element("steer"),
                Throttle = (float)seat.Element("throttle"),
                Brake = (float)seat.Element("brake"),
                TiltRight = tilt.ElementAtOrDefault(0),
                TiltForward = tilt.ElementAtOrDefault(1),
                Down = seat.Elements("held").Elements().Select(button => button.Value).ToArray(),
                Pressed = Numbers(seat.Element("presses")).ToDictionary(total => total.Key, total => (long)total.Value),
                Channels = Numbers(seat.Element("channels")),
            };
        }

        static Dictionary<string, double> Numbers(XElement map)
        {
            var numbers = new Dictionary<string, double>();
            foreach (XElement entry in map?.Elements() ?? XElement.EmptySequence)
            {
                string name = (string)entry.Attribute("item") ?? entry.Name.LocalName;  // the first, if XML allows no such name
                string type = (string)entry.Attribute("type");
                if (type == "number") numbers[name] = (double)entry;
                if (type == "boolean") numbers[name] = (bool)entry ? 1 : 0;
            }
            return numbers;
        }
    }
}
