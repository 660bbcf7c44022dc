import { Cabinet } from "./cabinet.js";
import { balloon } from "./parts/balloon.js";
import { buttons } from "./parts/buttons.js";
import { cards } from "./parts/cards.js";
import { confetti } from "./parts/confetti.js";
import { devices } from "./parts/devices.js";
import { digits } from "./parts/digits.js";
import { events } from "./parts/events.js";
import { helm } from "./parts/helm.js";
import { initials } from "./parts/initials.js";
import { languages } from "./parts/languages.js";
import { lcd } from "./parts/lcd.js";
import { leds } from "./parts/leds.js";
import { matrix } from "./parts/matrix.js";
import { namedDevices } from "./parts/named_devices.js";
import { notices } from "./parts/notices.js";
import { pond } from "./parts/pond.js";
import { prompt } from "./parts/prompt.js";
import { scenery } from "./parts/scenery.js";
import { scores } from "./parts/scores.js";
import { sound } from "./parts/sound.js";
import { staff } from "./parts/staff.js";
import { tickets } from "./parts/tickets.js";
import { tilt } from "./parts/tilt.js";

const PARTS = [
  scenery,
  notices,
  tickets,
  languages,
  matrix,
  digits,
  leds,
  prompt,
  initials,
  buttons,
  tilt,
  balloon,
  cards,
  lcd,
  pond,
  helm,
  namedDevices,
  scores,
  staff,
  devices,
  events,
  sound,
  confetti,
];

const cabinet = new Cabinet(await (await fetch("props.json")).json());
for (const part of PARTS) part(cabinet);
cabinet.connect();
