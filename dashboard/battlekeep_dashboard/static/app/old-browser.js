// A classic ES5 script, for browsers that cannot run the rest. They skip or fail to parse main.js, which
// marks the page as it starts. A browser with modules but no Array.prototype.flat is older than Safari 12.
window.addEventListener("load", function () {
  var modern = "noModule" in document.createElement("script") && Array.prototype.flat && window.EventSource;
  if (document.documentElement.hasAttribute("data-started")) return;
  if (modern) {
    // The browser will do, so a script was lost on the way.
    setTimeout(function () {
      location.reload();
    }, 5000);
  } else {
    document.getElementById("old-browser").removeAttribute("hidden");
  }
});
