// A wheel, a pedal, a sensor and a button for Anywheel. The built-in LED lights when the car hits something.
//
// A0, A1, A2: the middle leg of a potentiometer, whose outer legs go to GND and to the board's supply.
// Pin 2: a button to GND. It needs no resistor.
//
// The names are your own: add, rename or remove any. docs/guides/maker/own-board.md has the steps.

const int BUTTON_PIN = 2;
const unsigned long SEND_EVERY_MS = 20;
const unsigned long ASK_EVERY_MS = 1000;
const unsigned long LIT_FOR_MS = 500;

unsigned long sentAt, askedAt, hitAt;
int speedKmh;  // the car's, for a needle or a fan of your own
char line[32];
byte lineLength;

void setup() {
  Serial.begin(115200);
  pinMode(BUTTON_PIN, INPUT_PULLUP);
  pinMode(LED_BUILTIN, OUTPUT);
}

void loop() {
  if (millis() - sentAt >= SEND_EVERY_MS) {
    sentAt = millis();
    sendValues();
  }
  if (millis() - askedAt >= ASK_EVERY_MS) {
    askedAt = millis();
    Serial.println("vehicle?");  // the hub writes only to a board that keeps asking
  }
  while (Serial.available()) {
    takeLetter(Serial.read());
  }
  if (millis() - hitAt >= LIT_FOR_MS) {
    digitalWrite(LED_BUILTIN, LOW);
  }
}

// Prints a line such as wheel:512,gas:800,dist:37,b1:1
void sendValues() {
  Serial.print("wheel:");
  Serial.print(analogRead(A0));
  Serial.print(",gas:");
  Serial.print(analogRead(A1));
  Serial.print(",dist:");
  Serial.print(analogRead(A2));
  Serial.print(",b1:");
  Serial.println(digitalRead(BUTTON_PIN) == LOW ? 1 : 0);
}

// Gathers the hub's lines, such as speed:54 and impact:6.5, without ever waiting for one.
void takeLetter(char letter) {
  if (letter != '\n') {
    if (lineLength < sizeof(line) - 1) line[lineLength++] = letter;
    return;
  }
  line[lineLength] = '\0';
  lineLength = 0;
  if (strncmp(line, "speed:", 6) == 0) {
    speedKmh = atoi(line + 6);
  } else if (strncmp(line, "impact:", 7) == 0) {
    hitAt = millis();
    digitalWrite(LED_BUILTIN, HIGH);
  }
}
