// A classic ES5 script, for browsers that cannot run the rest: they skip main.js, or fail to parse it, and so it
// never marks the page as started. A browser with modules but no Array.prototype.flat is older than Safari 12.
(function () {
  var modern = "noModule" in document.createElement("script") && Array.prototype.flat && window.EventSource;

  window.addEventListener("error", function (event) {
    if (event.error instanceof SyntaxError) modern = false;
  });

  window.addEventListener("load", function () {
    if (document.documentElement.hasAttribute("data-started")) return;
    if (modern) {
      // The browser is new enough, so a script must have failed to download.
      setTimeout(location.reload.bind(location), 5000);
    } else {
      document.getElementById("old-browser").removeAttribute("hidden");
    }
  });
})();
