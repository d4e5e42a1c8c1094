import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;

/** Prints the schedule of each loan in a file and writes it to POSTED, as LOAN.cob does. */
public class Loan {
    /** Turns a yearly rate in percent into a monthly share. */
    private static final BigDecimal PERCENT_MONTHS = new BigDecimal(1200);

    public static void main(String[] args) throws IOException {
        List<String> lines = Files.readAllLines(Path.of(args[0]));
        try (var posted = new DataOutputStream(new BufferedOutputStream(new FileOutputStream("POSTED")))) {
            for (int loan = 1; loan < lines.size(); loan++) {
                String[] cells = lines.get(loan).split(",");
                schedule(posted, loan, new BigDecimal(cells[0]), new BigDecimal(cells[1]), Integer.parseInt(cells[2]));
            }
        }
    }

    private static void schedule(DataOutputStream posted, int loan, BigDecimal amount, BigDecimal rate, int months)
            throws IOException {
        BigDecimal growth = PERCENT_MONTHS.add(rate).pow(months);
        BigDecimal payment = divideToCents(
                amount.multiply(rate).multiply(growth),
                PERCENT_MONTHS.multiply(growth.subtract(PERCENT_MONTHS.pow(months))));
        BigDecimal balance = amount;
        for (int month = 1; month <= months; month++) {
            BigDecimal interest = divideToCents(balance.multiply(rate), PERCENT_MONTHS);
            if (month == months) {
                payment = balance.add(interest); // settles what rounding has left
            }
            balance = balance.add(interest).subtract(payment);
            System.out.printf("month %3d payment%12s interest%12s balance%12s%n", month, payment, interest, balance);

            // This is the record of POSTING.cpy.
            posted.writeBytes(String.format("%04d", loan));
            posted.writeShort(month);
            posted.write(packed(payment));
            posted.write(packed(interest));
            posted.write(packed(balance));
        }
    }

    /** Returns an amount as PIC S9(9)V99 COMP-3: eleven digits and a sign, two to a byte. */
    private static byte[] packed(BigDecimal amount) {
        long cents = amount.movePointRight(2).longValueExact();
        return HexFormat.of().parseHex(String.format("%011d%s", Math.abs(cents), cents < 0 ? "d" : "c"));
    }

    private static BigDecimal divideToCents(BigDecimal dividend, BigDecimal divisor) {
        return dividend.divide(divisor, 2, RoundingMode.HALF_EVEN);
    }
}
