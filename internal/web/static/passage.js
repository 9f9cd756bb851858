import "./player.js";
