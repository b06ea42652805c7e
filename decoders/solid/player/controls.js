// Starts the page, and ties its buttons, keys and sliders to the timeline and the picture.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const hasSteps = data.steps.length > 0;
const camera = new Camera(data.isFlat);
const scene = new Scene(data, camera);
const timeline = new Timeline(data.steps.length);
const stage = new Stage(byId("view"), byId("card"), scene, camera);

let stopBeforeSolution = 0;
let isFrameWanted = false;
let lastFrameTime = null; // null while nothing moves

function captionAt(stop) {
  if (stop === timeline.finish) return "Finished.";
  if (stop > 0) return data.steps[stop - 1].text;
  const steps = data.steps.length === 1 ? "is 1 step" : `are ${data.steps.length} steps`;
  return `There ${steps}. Press Next for the first, or Play to watch.`;
}

// A screen reader speaks a text again whenever it is set.
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function updateControls() {
  const { stop, finish, isPlaying } = timeline;
  setText("caption", captionAt(stop));
  setText("play", isPlaying ? "Pause" : "Play");
  setText("solution", stop === finish ? "Hide solution" : "Show solution");
  byId("step").value = stop;
  byId("back").disabled = stop === 0;
  byId("next").disabled = stop === finish;
  byId("apart").disabled = !scene.posesAfter(stop).length;
  byId("reset").hidden = !camera.isMoved;
  scene.apart = byId("apart").disabled ? 0 : byId("apart").valueAsNumber;
}

// Frames are drawn only while something changes, which spares a phone's battery.
function refresh() {
  updateControls();
  if (!timeline.needsClock) lastFrameTime = null;
  if (!isFrameWanted) requestAnimationFrame(drawFrame);
  isFrameWanted = true;
}

function drawFrame(now) {
  isFrameWanted = false;
  timeline.advance(now - (lastFrameTime ?? now));
  lastFrameTime = timeline.needsClock ? now : null;
  if (timeline.needsClock) refresh();
  else updateControls();
  stage.draw(timeline.shown);
}

function act(action) {
  action();
  byId("name").hidden = true;
  refresh();
}

function showOrHideSolution() {
  const isShown = timeline.stop === timeline.finish;
  if (!isShown) stopBeforeSolution = timeline.stop;
  timeline.jumpTo(isShown ? stopBeforeSolution : timeline.finish);
}

const BUTTONS = {
  back: () => timeline.back(),
  next: () => timeline.next(),
  play: () => timeline.playOrPause(),
  solution: showOrHideSolution,
  reset: () => camera.reset(),
};
const KEYS = {
  ArrowLeft: BUTTONS.back,
  ArrowRight: BUTTONS.next,
  " ": BUTTONS.play,
  Home: () => timeline.jumpTo(0),
  End: () => timeline.jumpTo(timeline.finish),
};

function onKey(event) {
  const isForControl = event.target.matches(event.key === " " ? "button, [type=checkbox]" : "#apart");
  if (!KEYS[event.key] || isForControl || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  act(KEYS[event.key]);
}

function showName(event) {
  const isDragging = event.type === "pointermove" && event.buttons;
  const piece = isDragging ? null : stage.pieceAt(event);
  Object.assign(byId("name"), { hidden: !piece, textContent: piece?.title });
  Object.assign(byId("name").style, { left: `${event.offsetX}px`, top: `${event.offsetY}px` });
}

function addSwitch(body) {
  const label = byId("pieces").appendChild(document.createElement("label"));
  const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
  label.style.background = `rgba(${body.colour}, 0.7)`;
  label.append(box, body.title);
  box.onchange = () => act(() => (box.checked ? scene.hidden.delete(body) : scene.hidden.add(body)));
}

data.pieces.forEach(addSwitch);
if (data.walls) addSwitch(data.walls);
for (const id of ["player", "solution", "keys", "card"]) byId(id).hidden = !hasSteps;
byId("card").style.visibility = "hidden";
byId("no-webgl").hidden = Boolean(stage.gl);
byId("step").max = timeline.finish;

for (const [id, action] of Object.entries(BUTTONS)) byId(id).onclick = () => act(action);
byId("step").oninput = () => act(() => timeline.jumpTo(byId("step").valueAsNumber));
byId("apart").oninput = refresh;
if (hasSteps) document.onkeydown = onKey;
// A control that has the focus takes the space bar or the arrows, so a click must not leave the focus there.
document.onclick = (event) => event.detail && document.activeElement.blur();

followGestures(stage.canvas, camera, (event) => stage.spotOf(event), refresh);
stage.canvas.onpointermove = stage.canvas.onclick = showName;
stage.canvas.onpointerleave = () => (byId("name").hidden = true);
// A phone may take the graphics card away from a page in the background. This asks to get it back.
stage.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
stage.canvas.addEventListener("webglcontextrestored", () => act(() => stage.restart()));
new ResizeObserver(refresh).observe(stage.canvas);
refresh();
