// The report as its reader uses it. One file holds all tests, so that they share one browser.

import "./views.js";
import "./example.js";
import "./charts.js";
import "./numbers.js";
import "./navigation.js";
import "./timeline.js";
import "./operators.js";
import "./samples.js";
import "./waves.js";
import "./scale.js";
