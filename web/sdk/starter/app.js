const tasks = [
  { title: "Open this app beside the chat", done: true },
  { title: "Edit app.js", done: false },
];

function draw() {
  const rows = tasks.map((task) => {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: task.done });
    box.addEventListener("change", () => (task.done = box.checked));
    const label = document.createElement("label");
    label.append(box, task.title);
    const row = document.createElement("li");
    row.append(label);
    return row;
  });
  document.querySelector("ul").replaceChildren(...rows);
}

function addTask(title) {
  tasks.push({ title, done: false });
  draw();
}

const form = document.querySelector("form");
form.addEventListener("submit", (event) => {
  event.preventDefault();
  addTask(new FormData(form).get("title"));
  form.reset();
});
draw();

// Missing while Sidelight is not running, and the app still works.
const { sidelight } = window;

// What the agent reads, besides the visible text.
sidelight?.addContext(() => ({ data: { tasks } }));

// What the agent can do. It asks the person first.
sidelight?.addTool({
  name: "add_task",
  title: "Add a task",
  description: "Adds a task to the end of the list.",
  inputSchema: { type: "object", properties: { title: { type: "string", minLength: 1 } }, required: ["title"] },
  execute({ title }) {
    addTask(title);
    return `Added. The list has ${tasks.length} tasks.`;
  },
});

sidelight?.onHost(({ theme }) => (document.documentElement.style.colorScheme = theme));
