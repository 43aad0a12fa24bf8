/* The viewer. api/ speaks HTTP, model/ holds the state and keeps it current, draw/ paints the
 * canvas, and ui/ binds the page. They meet only in model/state.js. */
import { startStage } from "./draw/stage.js";
import { startArmy } from "./model/army.js";
import { startAsking } from "./model/asker.js";
import { startFollowing } from "./model/follow.js";
import { startLink } from "./model/link.js";
import { startTerrain } from "./model/terrain.js";
import { startTools } from "./model/tools.js";
import { bindAnswer } from "./ui/answer.js";
import { bindBanner } from "./ui/banner.js";
import { bindDrop } from "./ui/drop.js";
import { bindForm } from "./ui/form.js";
import { bindKeyboard } from "./ui/keyboard.js";
import { bindMaps } from "./ui/maps.js";
import { bindNotices } from "./ui/notices.js";
import { bindPointer } from "./ui/pointer.js";
import { bindSharing } from "./ui/sharing.js";
import { bindToken } from "./ui/token.js";
import { element } from "./ui/dom.js";

const overlay = element("overlay", HTMLCanvasElement);

bindToken();
bindForm();
bindMaps();
bindBanner();
bindAnswer();
bindNotices();
bindSharing();
bindDrop();
bindPointer(overlay);
bindKeyboard(overlay);

startStage(element("terrain", HTMLCanvasElement), overlay);
startTerrain();
startTools();
startAsking();
startArmy();
startLink();
startFollowing();
