// What both forms share (see forms.py). `show` gets the kernel's state whenever no request waits.

function startForm(model, el, className, show) {
  el.classList.add("bayeslab-form", className);
  const top = add(el, "div", "bayeslab-row");
  const progress = document.createElement("progress");
  const [alert, trouble] = ["alert", "status"].map((role) => add(el, "p", "bayeslab-alert", { role }));
  let [last, waiting] = [Promise.resolve(), 0];

  function hear(news) {
    Object.assign(progress, { value: news.progress, hidden: news.progress >= 1 });
    write(alert, news.message);
    if (!waiting) show(news.shown);
  }

  const channel = new Channel(model, hear, (returned) => {
    write(trouble, channel.trouble?.[1] ?? "");
    el.classList.toggle("bayeslab-unanswered", Boolean(channel.trouble));
    if (returned) ask({});
  });

  // One request at a time. Each promise says whether the kernel accepted its request.
  function ask(request, buffers) {
    el.ariaBusy = ++waiting > 0;
    const exchange = (resolve) => channel.ask([request], (news) => {
      el.ariaBusy = --waiting > 0;
      hear(news); // so a refused choice springs back
      resolve(!news.failed);
    }, buffers);
    return (last = last.then(() => new Promise(exchange)));
  }

  ask({});
  return { top, alert, progress, ask, close: () => channel.close() };
}

function fillSelect(select, names, chosen) {
  if (select.listed !== (select.listed = JSON.stringify(names))) {
    select.replaceChildren(...names.map((name) => new Option(name, name)));
  }
  select.selectedIndex = Math.max(0, names.indexOf(chosen));
}
