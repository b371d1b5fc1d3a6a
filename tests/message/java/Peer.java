import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.tensorflow.proto.data.experimental.SnapshotTensorMetadata;
import org.tensorflow.proto.framework.GraphTransferConstNodeInfo;
import org.tensorflow.proto.framework.GraphTransferInfo;
import org.tensorflow.proto.framework.SaveSliceInfoDef;
import org.tensorflow.proto.framework.StepStats;
import org.tensorflow.proto.util.MemoryDump;
import org.tensorflow.proto.util.SnapShot;

/** The Java side of test_java.py, which describes the arguments and the output. */
public class Peer {
  static final List<Message> TYPES =
      List.of(
          SnapShot.getDefaultInstance(),
          MemoryDump.getDefaultInstance(),
          StepStats.getDefaultInstance(),
          SaveSliceInfoDef.getDefaultInstance(),
          GraphTransferConstNodeInfo.getDefaultInstance(),
          GraphTransferInfo.getDefaultInstance(),
          SnapshotTensorMetadata.getDefaultInstance());
  static final Random RANDOM = new Random(1);
  static final StringBuilder OUT = new StringBuilder();

  public static void main(String[] arguments) throws IOException {
    int count = Integer.parseInt(arguments[2]);
    for (Message type : TYPES) {
      Path stream = Path.of(arguments[1], type.getDescriptorForType().getName());
      if (arguments[0].equals("write")) {
        write(type, stream, count);
      } else {
        read(type, stream, count);
      }
    }
    System.out.print(OUT);
  }

  static void write(Message type, Path stream, int count) throws IOException {
    try (OutputStream out = Files.newOutputStream(stream)) {
      for (int i = 0; i < count; i++) {
        Message message = fill(type.newBuilderForType());
        Files.write(Path.of(stream + "." + i), message.toByteArray());
        message.writeDelimitedTo(out);
        describe(message, stream.getFileName() + "." + i);
      }
    }
  }

  static void read(Message type, Path stream, int count) throws IOException {
    var parser = type.getParserForType();
    try (InputStream in = Files.newInputStream(stream)) {
      for (int i = 0; i < count; i++) {
        Message single = parser.parseFrom(Files.readAllBytes(Path.of(stream + "." + i)));
        if (!single.equals(parser.parseDelimitedFrom(in))) {
          throw new IOException(stream + " differs at message " + i);
        }
        describe(single, stream.getFileName() + "." + i);
      }
      if (parser.parseDelimitedFrom(in) != null) throw new IOException(stream + " is too long");
    }
  }

  static Message fill(Message.Builder builder) {
    for (FieldDescriptor field : builder.getDescriptorForType().getFields()) {
      if (field.isRepeated()) {
        var keys = new HashSet<Object>();
        for (int n = RANDOM.nextInt(4); n > 0; n--) {
          Object value = value(builder, field);
          if (!field.isMapField() || keys.add(keyOf((Message) value))) {
            builder.addRepeatedField(field, value);
          }
        }
      } else if (RANDOM.nextInt(4) > 0) {
        builder.setField(field, value(builder, field));
      }
    }
    if (RANDOM.nextInt(8) == 0 && !builder.getDescriptorForType().getOptions().getMapEntry()) {
      builder.setUnknownFields(UnknownFieldSet.newBuilder().mergeVarintField(999, 7).build());
    }
    return builder.build();
  }

  static Object keyOf(Message entry) {
    return entry.getField(entry.getDescriptorForType().findFieldByName("key"));
  }

  static Object value(Message.Builder owner, FieldDescriptor field) {
    long number = RANDOM.nextLong() >> RANDOM.nextInt(64);
    return switch (field.getJavaType()) {
      case INT -> (int) number;
      case LONG -> number;
      case BOOLEAN -> number < 0;
      case FLOAT -> number % 7 == 0 ? Float.NaN : (float) (number * RANDOM.nextGaussian());
      case DOUBLE -> number * RANDOM.nextGaussian();
      case STRING -> "a/\u00e9\u0000\ud83d\ude00".repeat(RANDOM.nextInt(20));
      case BYTE_STRING -> {
        byte[] bytes = new byte[RANDOM.nextInt(300)];
        RANDOM.nextBytes(bytes);
        yield ByteString.copyFrom(bytes);
      }
      case ENUM -> field.getEnumType().findValueByNumberCreatingIfUnknown(RANDOM.nextInt(40));
      case MESSAGE -> fill(owner.newBuilderForField(field));
    };
  }

  static void describe(Message message, String path) {
    line(path, HexFormat.of().formatHex(message.getUnknownFields().toByteArray()));
    for (var set : message.getAllFields().entrySet()) {
      FieldDescriptor field = set.getKey();
      List<?> values = field.isRepeated() ? (List<?>) set.getValue() : List.of(set.getValue());
      for (int i = 0; i < values.size(); i++) {
        String step = path + "." + field.getName();
        if (field.isMapField()) {
          Message entry = (Message) values.get(i);
          Object value = entry.getField(field.getMessageType().findFieldByName("value"));
          line(step + "." + spell(keyOf(entry)), spell(value));
        } else if (values.get(i) instanceof Message child) {
          describe(child, step + "." + i);
        } else {
          line(step + "." + i, spell(values.get(i)));
        }
      }
    }
  }

  static String spell(Object value) {
    if (value instanceof String text) {
      return HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
    }
    if (value instanceof ByteString bytes) return HexFormat.of().formatHex(bytes.toByteArray());
    if (value instanceof Float real) return String.valueOf(Float.floatToRawIntBits(real));
    if (value instanceof EnumValueDescriptor constant) return String.valueOf(constant.getNumber());
    return value.toString();
  }

  static void line(String path, String value) {
    OUT.append(path).append('=').append(value).append('\n');
  }
}
