package dev.troop.agent;

/** Writes elements and attributes as well-formed XML 1.0, whatever the text. */
final class XmlWriter {
  static final int MAX_TEXT_CHARS = 4096;
  static final int FULL_CHARS = 4 << 20;

  private static final int REPLACEMENT = 0xfffd;

  private final StringBuilder out = new StringBuilder(1 << 15);
  private boolean inStartTag;

  XmlWriter open(String element) {
    out.append(inStartTag ? "><" : "<").append(element);
    inStartTag = true;
    return this;
  }

  XmlWriter close(String element) {
    if (inStartTag) {
      out.append("/>");
    } else {
      out.append("</").append(element).append('>');
    }
    inStartTag = false;
    return this;
  }

  /** Adds an attribute whose value is our own and needs no escaping. */
  XmlWriter plain(String name, Object value) {
    out.append(' ').append(name).append("=\"").append(value).append('"');
    return this;
  }

  /** Adds an attribute with the beginning of an app's text, which may be null. */
  XmlWriter text(String name, CharSequence value) {
    out.append(' ').append(name).append("=\"");
    int end = value == null ? 0 : Math.min(value.length(), MAX_TEXT_CHARS);
    int at = 0;
    while (at < end) {
      int codePoint = Character.codePointAt(value, at);
      escape(codePoint);
      at += Character.charCount(codePoint);
    }
    out.append('"');
    return this;
  }

  /** Whether the caller should open no more elements. */
  boolean isFull() {
    return out.length() >= FULL_CHARS;
  }

  @Override
  public String toString() {
    return out.toString();
  }

  private void escape(int c) {
    // A parser would turn bare tabs and line ends into spaces.
    if (c == '"' || c == '&' || c == '<' || c == '>' || c == '\t' || c == '\n' || c == '\r') {
      out.append("&#").append(c).append(';');
    } else {
      out.appendCodePoint(isAllowed(c) ? c : REPLACEMENT);
    }
  }

  private static boolean isAllowed(int c) {
    boolean isSurrogate = c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE;
    return c >= ' ' && !isSurrogate && c != 0xfffe && c != 0xffff;
  }
}
