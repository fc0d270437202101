<!-- HTML that Python has drawn. What the reader has opened or enlarged stays so when it changes. -->
<template>
  <div class="hunch live" v-html="html" @click="note"></div>
</template>

<script>
module.exports = {
  created() {
    this.opened = new Map();
    this.enlarged = new Set();
  },
  updated() {
    for (const part of this.$el.querySelectorAll("details")) {
      part.open = this.opened.get(this.nameOf(part)) ?? part.open;
    }
    for (const card of this.$el.querySelectorAll("[data-picture]")) {
      card.classList.toggle("enlarged", this.enlarged.has(card.dataset.picture));
    }
  },
  methods: {
    nameOf(part) {
      return part.dataset.part ?? part.dataset.formula;
    },
    note({ target }) {
      const part = target.closest("summary")?.parentElement;
      if (part) this.opened.set(this.nameOf(part), !part.open);
      const card = target.closest(".picture")?.parentElement;
      if (card) this.enlarged[card.classList.toggle("enlarged") ? "add" : "delete"](card.dataset.picture);
    },
  },
};
</script>
